package dev.sluice.pages.site.template;

import dev.sluice.pages.site.Cycles;
import dev.sluice.pages.site.FileComponent;
import dev.sluice.pages.site.SiteException;
import io.quarkus.qute.Expression;
import io.quarkus.qute.SectionNode;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Finds in the templates what would fail for every visitor, so that it stops start-up instead.
 *
 * @param files each template's file, by its name
 */
public record TemplateCheck(Map<String, FileComponent> components, Markup markup, Map<String, Path> files) {
    public void run() {
        var alwaysUses = new TreeMap<String, List<String>>();
        files.forEach((name, file) -> {
            Template template = Objects.requireNonNull(markup.template(name));
            template.getExpressions().forEach(expression -> check(file, expression));
            template.findNodes(TemplateNode::isSection).forEach(node -> check(file, node.asSection()));
            // Inside a condition or a loop, a component may well use itself: that is how a tree is shown.
            alwaysUses.put(
                    name,
                    template.getNodes().stream()
                            .filter(TemplateNode::isSection)
                            .flatMap(node -> used(node.asSection()).stream())
                            .toList());
        });
        Cycles.find(alwaysUses).ifPresent(cycle -> {
            Path file = Objects.requireNonNull(files.get(cycle.getFirst()));
            throw new SiteException(file, "these use each other in a cycle: " + String.join(" -> ", cycle));
        });
    }

    private static void check(Path file, Expression expression) {
        if (expression.hasNamespace() && !expression.getNamespace().equals("data")) {
            throw new SiteException(
                    file,
                    expression.getOrigin().getLine(),
                    "{" + expression.toOriginalString() + "} is no value; put CSS and scripts between {| and |}");
        }
    }

    private void check(Path file, SectionNode section) {
        Optional<String> problem = section.getHelper() instanceof ComponentTag tag
                ? problemOf(tag)
                : included(section)
                        .filter(name -> markup.template(name) == null)
                        .map(name -> "there is no template '" + name + "' to include");
        if (problem.isPresent()) {
            throw new SiteException(file, section.getOrigin().getLine(), problem.get());
        }
    }

    private Optional<String> problemOf(ComponentTag tag) {
        FileComponent component = components.get(tag.name());
        if (component == null || component.markup().isEmpty()) {
            return Optional.of("the component '%s' needs the file components/%1$s.html".formatted(tag.name()));
        }
        return component
                .definition()
                .flatMap(definition -> tag.arguments().keySet().stream()
                        .filter(param -> !definition.params().contains(param))
                        .findFirst()
                        .map(param -> "'%s' has no parameter '%s'; it takes %s"
                                .formatted(tag.name(), param, definition.params()))
                        .or(() -> definition.required().stream()
                                .filter(param -> !tag.arguments().containsKey(param))
                                .findFirst()
                                .map(param -> "'%s' needs the parameter '%s'".formatted(tag.name(), param))));
    }

    private static Optional<String> used(SectionNode section) {
        return section.getHelper() instanceof ComponentTag tag
                ? Optional.of("components/" + tag.name())
                : included(section).map(name -> name.replaceFirst("\\.html$", ""));
    }

    /** The template that an include names, unless it is a fragment or chosen while the page is rendered. */
    private static Optional<String> included(SectionNode section) {
        Map<String, String> parameters = section.getBlocks().getFirst().parameters;
        return Optional.ofNullable(parameters.get("template"))
                .filter(name -> section.getName().equals("include"))
                .filter(name -> !name.contains("$") && !parameters.containsKey("_id"))
                .map(name -> name.replaceAll("^['\"]|['\"]$", ""));
    }
}
