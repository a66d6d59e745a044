package dev.sluice.pages.upstream;

import dev.sluice.pages.Address;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.memory.PageMemory;
import dev.sluice.remote.capability.Capability.Query.Answer;
import java.util.Map;

/** A GET with all that its answer may depend on. Only equal calls ever share an answer. */
public record UpstreamCall(Upstream upstream, Address address, Map<String, String> headers) {
    /** The body of a successful answer, past any cache. It is counted in the page's memory. */
    public byte[] send(PageMemory memory) throws InterruptedException {
        return bodyOf(upstream.get(this, memory));
    }

    /** @throws PageException if the answer is no success */
    byte[] bodyOf(Answer answer) {
        if (answer.status() / 100 != 2) {
            boolean absent = answer.status() == 404 || answer.status() == 410;
            throw new PageException(absent ? Kind.ABSENT : Kind.UPSTREAM, address + ": HTTP " + answer.status());
        }
        return answer.body();
    }

    /** The characters of its address and headers. */
    int length() {
        return address.target().length()
                + headers.values().stream().mapToInt(String::length).sum();
    }

    /** Leaves out the headers, which may be secret. */
    @Override
    public String toString() {
        return address.toString();
    }
}
