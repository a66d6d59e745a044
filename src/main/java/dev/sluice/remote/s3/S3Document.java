package dev.sluice.remote.s3;

import dev.sluice.remote.wire.Reply;
import dev.sluice.remote.wire.Xml;
import java.util.List;
import java.util.Optional;

/** One of S3's flat XML answers. A body that is not a whole, well-formed document has no elements. */
record S3Document(Xml xml) {
    static S3Document of(Reply reply) {
        String text = reply.body().toString().strip();
        Optional<Xml> xml = reply.whole() && text.startsWith("<") ? Optional.of(Xml.parse(text)) : Optional.empty();
        return new S3Document(xml.filter(Xml::wellFormed).orElse(new Xml(List.of(), false)));
    }

    String root() {
        return xml.elements().isEmpty() ? "" : xml.elements().getFirst().name();
    }

    /** The text of a child of the root, or the empty text. */
    String field(String name) {
        return xml.textOf(element -> element.depth() == 2 && element.name().equals(name));
    }

    /** The error's code, or the empty text if this is no error. */
    String code() {
        return root().equals("Error") ? field("Code") : "";
    }
}
