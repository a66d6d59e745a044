package dev.sluice.remote.s3;

import dev.sluice.remote.wire.Reply;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * One of S3's flat XML answers.
 *
 * @param root the root element's name; empty if the body is not a whole, well-formed document
 */
record S3Document(String root, Map<String, String> fields) {
    private static final S3Document NONE = new S3Document("", Map.of());

    static S3Document of(Reply reply) {
        // S3 sends blanks to keep the connection alive while it completes an upload.
        String text = reply.body().toString().strip();
        try {
            return reply.whole() && text.startsWith("<") ? parse(text) : NONE;
        } catch (XMLStreamException _) {
            return NONE;
        }
    }

    /** The text of a child of the root, or the empty text. */
    String field(String name) {
        return fields.getOrDefault(name, "");
    }

    /** The error's code, or the empty text if this is no error. */
    String code() {
        return root.equals("Error") ? field("Code") : "";
    }

    private static S3Document parse(String text) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(text));
        var fields = new HashMap<String, String>();
        String root = "";
        String field = "";
        for (int depth = 0; xml.hasNext(); ) {
            int event = xml.next();
            if (event == XMLStreamConstants.START_ELEMENT) {
                field = xml.getLocalName();
                root = ++depth == 1 ? field : root;
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
            } else if (event == XMLStreamConstants.CHARACTERS && depth == 2) {
                fields.merge(field, xml.getText(), String::concat);
            }
        }
        return new S3Document(root, fields);
    }
}
