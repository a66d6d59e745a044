package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.pages.Component;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.site.template.Markup;
import dev.sluice.pages.site.template.TemplateCheck;
import io.quarkus.qute.Template;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The pages folder as it was when it was read. Safe from any thread. No request's name ever reaches the disk. */
public final class Site {
    private static final String COMPONENTS = "components/";
    private static final String FALLBACK = ".fallback";

    private final Map<String, Template> pages = new HashMap<>();
    private final Map<String, FileComponent> components = new TreeMap<>();

    private Site() {}

    /**
     * Reads and checks a folder. One that does not exist has no pages.
     *
     * @param remotes the names of the remotes that pages can read from
     * @param durations reads a timeout, or throws {@link IllegalArgumentException}
     * @throws SiteException at the first file that cannot be used
     */
    public static Site read(Path folder, Set<String> remotes, Function<String, Duration> durations) {
        var site = new Site();
        var files = SiteFiles.in(folder);
        var markup = new Markup(site.components);
        files.ofType(Set.of("yaml", "yml"), COMPONENTS).forEach((name, file) -> {
            site.component(name).definition = new DefinitionFile(remotes, durations).read(file);
        });
        Map<String, Path> templates = files.ofType(Set.of("html"), "");
        templates.forEach((name, file) -> site.add(name, markup.parse(name, file)));
        new TemplateCheck(site.components, markup, templates).run();
        return site;
    }

    /**
     * A page's HTML, in which {@code query} holds these parameters.
     *
     * @throws PageException if there is no such page
     */
    public Component<String> page(String name, Map<String, String> query) {
        Template template = pages.get(name);
        if (template == null) {
            throw new PageException(Kind.UNKNOWN, "the pages folder had no page of this name when it was read");
        }
        return page -> Markup.render(template, new Variables(Map.of("query", json(query)), page.memory()), page);
    }

    /**
     * The results of a component's calls, as one object.
     *
     * @throws PageException if there is no such component, or one of its parameters is not in the query
     */
    public Component<JsonNode> data(String name, Map<String, String> query) {
        FileComponent component = components.get(name);
        if (component == null || component.definition().isEmpty()) {
            throw new PageException(Kind.UNKNOWN, "the pages folder had no such YAML file when it was read");
        }
        var arguments = new HashMap<String, JsonNode>();
        json(query).forEachEntry(arguments::put);
        for (String param : component.definition().get().required()) {
            if (!query.containsKey(param)) {
                throw new PageException(Kind.BAD_PARAMETER, "the query parameter '" + param + "' is required");
            }
        }
        return page -> component.startData(page, arguments).await();
    }

    private void add(String name, Template template) {
        if (!name.startsWith(COMPONENTS)) {
            boolean onlyForIncluding = ("/" + name).contains("/_");
            if (!onlyForIncluding) {
                pages.put(name, template);
            }
        } else if (name.endsWith(FALLBACK)) {
            component(name.substring(0, name.length() - FALLBACK.length())).fallback = template;
        } else {
            component(name).markup = template;
        }
    }

    private FileComponent component(String path) {
        return components.computeIfAbsent(path.substring(COMPONENTS.length()), FileComponent::new);
    }

    private static ObjectNode json(Map<String, String> query) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        query.forEach(object::put);
        return object;
    }
}
