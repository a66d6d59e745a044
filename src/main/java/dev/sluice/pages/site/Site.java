package dev.sluice.pages.site;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.pages.Component;
import dev.sluice.pages.PageException;
import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.site.template.Formats;
import dev.sluice.pages.site.template.Markup;
import dev.sluice.pages.site.template.TemplateCheck;
import dev.sluice.pages.site.template.VariableCheck;
import io.quarkus.qute.Template;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** The pages folder as it was when it was read. Safe from any thread. No request's name ever reaches the disk. */
public final class Site {
    private static final String COMPONENTS = "components/";
    private static final String FALLBACK = ".fallback";
    private static final String ERROR = "_error";

    private static final String USUAL_ERROR_PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="color-scheme" content="light dark">
            <title>{error.title}</title>
            <body style="font-family: system-ui, sans-serif; max-width: 40rem; margin: 3rem auto; padding: 0 1rem">
            <h1>{error.status} {error.title}</h1>
            <p>{error.detail}</p>
            </html>
            """;

    private final Routes routes = new Routes();
    private final Map<String, FileComponent> components = new TreeMap<>();
    private final Markup markup;

    private Site(Formats formats) {
        markup = new Markup(components, formats);
    }

    /**
     * Reads and checks a folder. One that does not exist has no pages.
     *
     * @param remotes for each remote that pages can read from, its {@code pass-headers} in lower case
     * @throws SiteException at the first file that cannot be used
     */
    public static Site read(Path folder, Map<String, Set<String>> remotes, Formats formats) {
        var site = new Site(formats);
        var files = SiteFiles.in(folder);
        files.ofType(Set.of("yaml", "yml"), COMPONENTS).forEach((name, file) -> {
            site.component(name).definition = new DefinitionFile(remotes).read(file);
        });
        Map<String, Path> templates = files.ofType(Set.of("html"), "");
        templates.forEach((name, file) -> site.add(name, file));
        if (!templates.containsKey(ERROR)) {
            var _ = site.markup.parse(ERROR, USUAL_ERROR_PAGE);
        }
        new TemplateCheck(site.components, site.markup, formats, templates).run();
        site.checkVariables(templates);
        return site;
    }

    /**
     * A page's HTML, in which {@code query} holds these parameters.
     *
     * @param path percent-encoded, and with no slash at its start
     * @throws PageException if there is no such page
     */
    public Component<String> page(String path, Map<String, String> query) {
        Routes.Match match = routes.find(path)
                .orElseThrow(() ->
                        new PageException(Kind.UNKNOWN, "the pages folder had no page of this name when it was read"));
        Map<String, JsonNode> values = Map.of("query", json(query), "path", json(match.parameters()));
        return page -> Markup.stream(template(match.page()), new Variables(values, page.memory()), page);
    }

    /** What a browser is shown in place of a page that has failed. */
    public Component<String> errorPage(int status, String title, String detail, Map<String, String> query) {
        JsonNode error = json(Map.of("title", title, "detail", detail)).put("status", status);
        Map<String, JsonNode> values = Map.of("query", json(query), "error", error);
        return page -> Markup.render(template(ERROR), new Variables(values, page.memory()), page);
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

    private void add(String name, Path file) {
        Template template = markup.parse(name, file);
        if (isPage(name)) {
            routes.add(name, file);
        } else if (name.startsWith(COMPONENTS) && name.endsWith(FALLBACK)) {
            owner(name).fallback = template;
        } else if (name.startsWith(COMPONENTS)) {
            owner(name).markup = template;
        }
    }

    private void checkVariables(Map<String, Path> templates) {
        var check = new VariableCheck(markup, templates);
        for (String name : templates.keySet()) {
            if (isPage(name)) {
                check.page(name, Routes.parametersOf(name));
            } else if (name.equals(ERROR)) {
                check.template(name, List.of("query", "error"));
            } else if (name.startsWith(COMPONENTS)) {
                owner(name)
                        .definition()
                        .ifPresentOrElse(
                                definition -> check.template(
                                        name, name.endsWith(FALLBACK) ? definition.params() : definition.names()),
                                () -> check.markupOnly(name, owner(name).name()));
            }
        }
        check.throwIfUnknown();
    }

    private Template template(String name) {
        return Objects.requireNonNull(markup.template(name));
    }

    /** A name that starts with an underscore is only for including. */
    private static boolean isPage(String name) {
        return !name.startsWith(COMPONENTS) && !("/" + name).contains("/_");
    }

    /** The component whose markup or fallback a template is. */
    private FileComponent owner(String template) {
        return component(
                template.endsWith(FALLBACK) ? template.substring(0, template.length() - FALLBACK.length()) : template);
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
