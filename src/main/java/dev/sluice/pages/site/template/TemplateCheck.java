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
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds in the templates what would fail for every visitor, so that it stops start-up instead.
 *
 * @param files each template's file, by its name
 */
public record TemplateCheck(
        Map<String, FileComponent> components, Markup markup, Formats formats, Map<String, Path> files) {
    /** The sections whose body is rendered whatever the data. */
    private static final Set<String> UNCONDITIONAL = Set.of("let", "set", "with");

    /** A number, and as seconds since 1970 a time too. */
    private static final Integer SAMPLE = 0;

    public void run() {
        var alwaysUses = new TreeMap<String, List<String>>();
        files.forEach((name, file) -> {
            Template template = Objects.requireNonNull(markup.template(name));
            template.getExpressions().forEach(expression -> check(file, expression));
            template.findNodes(TemplateNode::isSection).forEach(node -> check(name, file, node.asSection()));
            // Inside a condition or a loop, a component may well use itself: that is how a tree is shown.
            alwaysUses.put(name, alwaysUsed(template.getNodes()).toList());
        });
        Cycles.find(alwaysUses).ifPresent(cycle -> {
            Path file = Objects.requireNonNull(files.get(cycle.getFirst()));
            throw new SiteException(file, "these use each other in a cycle: " + String.join(" -> ", cycle));
        });
    }

    private void check(Path file, Expression expression) {
        if (expression.hasNamespace() && !expression.getNamespace().equals("data")) {
            throw new SiteException(
                    file,
                    expression.getOrigin().getLine(),
                    "{" + expression.toOriginalString() + "} is no value; put CSS and scripts between {| and |}");
        }
        expression.getParts().stream()
                .filter(Expression.Part::isVirtualMethod)
                .forEach(part -> checkFormat(file, expression, part.asVirtualMethod()));
    }

    private void checkFormat(Path file, Expression expression, Expression.VirtualMethodPart method) {
        List<Expression> arguments = method.getParameters();
        if (!Formats.NAMES.contains(method.getName()) || !arguments.stream().allMatch(Expression::isLiteral)) {
            return;
        }
        try {
            var _ = formats.apply(
                    method.getName(),
                    SAMPLE,
                    arguments.stream()
                            .map(it -> Objects.toString(it.getLiteral(), ""))
                            .toList());
        } catch (IllegalArgumentException unfit) {
            throw new SiteException(file, expression.getOrigin().getLine(), String.valueOf(unfit.getMessage()));
        }
    }

    private void check(String template, Path file, SectionNode section) {
        if (section.getHelper() instanceof FlushTag && template.startsWith("components/")) {
            throw new SiteException(
                    file,
                    section.getOrigin().getLine(),
                    "{#flush /} belongs in a page or a layout, since a component may yet be replaced by its fallback");
        }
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

    private static Stream<String> alwaysUsed(List<TemplateNode> nodes) {
        return nodes.stream()
                .filter(TemplateNode::isSection)
                .map(TemplateNode::asSection)
                .flatMap(section -> UNCONDITIONAL.contains(section.getName())
                        ? alwaysUsed(section.getBlocks().getFirst().nodes)
                        : used(section).stream());
    }

    private static Optional<String> used(SectionNode section) {
        return section.getHelper() instanceof ComponentTag tag
                ? Optional.of("components/" + tag.name())
                : included(section).map(name -> name.replaceFirst("\\.html$", ""));
    }

    /** The template that an include names, unless it is a fragment or chosen while the page is rendered. */
    static Optional<String> included(SectionNode section) {
        Map<String, String> parameters = section.getBlocks().getFirst().parameters;
        return Optional.ofNullable(parameters.get("template"))
                .filter(name -> section.getName().equals("include"))
                .filter(name -> !name.contains("$") && !parameters.containsKey("_id"))
                .map(name -> name.replaceAll("^['\"]|['\"]$", ""));
    }
}
