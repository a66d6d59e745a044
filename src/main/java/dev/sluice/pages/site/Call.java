package dev.sluice.pages.site;

import dev.sluice.pages.Address;
import dev.sluice.pages.Batch;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One entry below {@code calls}.
 *
 * @param places what fills the address, but for a batch's keys
 * @param each the list for each of whose items the call is made
 */
record Call(
        String name,
        Address address,
        List<Reference> places,
        Optional<Reference> each,
        Optional<Bulk> bulk,
        boolean optional) {

    /** The batch that a call joins, and the key that it asks of it. */
    record Bulk(Batch batch, Reference key) {}

    /** What one request of this call is made from. */
    Stream<Reference> inputs() {
        return Stream.concat(places.stream(), bulk.map(Bulk::key).stream());
    }

    /** The parameters and calls that this one waits for. */
    List<String> needs() {
        return Stream.concat(each.stream(), inputs())
                .map(Reference::name)
                .filter(needed -> !needed.equals(Reference.ITEM))
                .distinct()
                .toList();
    }
}
