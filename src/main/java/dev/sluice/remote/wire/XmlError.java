package dev.sluice.remote.wire;

import java.io.StringReader;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Finds the words in an error that is written in XML. */
final class XmlError {
    private XmlError() {}

    /**
     * The text of a {@code message} element, as Nextcloud and most others have it; or else all the text; or else the name
     * of the root's child, by which WebDAV names a condition. Empty if there is none of these.
     */
    static String textOf(String document) {
        var message = new StringBuilder();
        var all = new StringBuilder();
        String condition = "";
        try {
            XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
            factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
            XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(document.strip()));
            boolean inMessage = false;
            for (int elements = 0; xml.hasNext(); ) {
                int event = xml.next();
                if (event == XMLStreamConstants.START_ELEMENT) {
                    inMessage = xml.getLocalName().equalsIgnoreCase("message");
                    condition = ++elements == 2 ? xml.getLocalName() : condition;
                    all.append(' ');
                } else if (event == XMLStreamConstants.END_ELEMENT) {
                    inMessage = false;
                } else if (event == XMLStreamConstants.CHARACTERS) {
                    (inMessage ? message : all).append(xml.getText());
                }
            }
        } catch (XMLStreamException _) {
            // A long answer is cut, and what came before the cut is still worth quoting.
        }
        return Stream.of(message.toString(), all.toString())
                .filter(text -> !text.isBlank())
                .findFirst()
                .orElse(condition);
    }
}
