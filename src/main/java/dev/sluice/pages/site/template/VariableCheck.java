package dev.sluice.pages.site.template;

import dev.sluice.pages.site.SiteException;
import io.quarkus.qute.Expression;
import io.quarkus.qute.SectionBlock;
import io.quarkus.qute.SectionNode;
import io.quarkus.qute.Template;
import io.quarkus.qute.TemplateNode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the variables that nothing ever gives a value to. It follows each template from where it is used, through its
 * includes, and blames a name only if it is unknown on every way there. Where it cannot know, it says nothing.
 */
public final class VariableCheck {
    private static final List<String> LOOP_METADATA =
            List.of("count", "index", "indexParity", "hasNext", "isFirst", "isLast", "odd", "even");

    /** What follows a name that its author knows may be missing. */
    private static final Set<String> DEFAULTS = Set.of("or", "?:", "orEmpty");

    private static final Pattern VARIABLE = Pattern.compile("(?!(this|true|false|null)$)[\\p{L}_][\\p{L}\\w-]*");

    private final Markup markup;
    private final Map<String, Path> files;
    private final Map<String, Set<String>> argumentsByComponent = new HashMap<>();

    /** The templates that are being followed, innermost first. */
    private final Deque<String> trail = new ArrayDeque<>();

    private final Set<Use> known = new HashSet<>();
    private final Map<Use, String> unknown = new LinkedHashMap<>();

    /** Whether the template at hand gets its variables from its uses, and so may test whether one was given. */
    private boolean mayTest;

    /** What the inserts of the template at hand can see. */
    private Names atInserts = Names.NONE;

    private record Use(String template, int line, String expression) {}

    /** Takes each template's file, by its name. */
    public VariableCheck(Markup markup, Map<String, Path> files) {
        this.markup = markup;
        this.files = files;
        for (String name : files.keySet()) {
            for (TemplateNode node : parsed(name).findNodes(TemplateNode::isSection)) {
                if (node.asSection().getHelper() instanceof ComponentTag tag) {
                    argumentsByComponent
                            .computeIfAbsent(tag.name(), _ -> new LinkedHashSet<>())
                            .addAll(tag.arguments().keySet());
                }
            }
        }
    }

    public void page(String template, List<String> pathParameters) {
        follow(
                template,
                new Names(Names.NONE.with(List.of("query", Names.PATH)).known(), false, Optional.of(pathParameters)),
                false);
    }

    /** Checks a template that always sees these variables. */
    public void template(String template, List<String> variables) {
        follow(template, Names.NONE.with(variables), false);
    }

    /** Checks a template of a component without a YAML file, which sees whatever its tags give. */
    public void markupOnly(String template, String component) {
        Set<String> arguments = argumentsByComponent.get(component);
        if (arguments != null) {
            follow(template, Names.NONE.with(arguments), true);
        }
    }

    /** Throws a {@link SiteException} at the first variable that none of the templates so far has given a value to. */
    public void throwIfUnknown() {
        unknown.forEach((use, problem) -> {
            if (!known.contains(use)) {
                throw new SiteException(
                        Objects.requireNonNull(files.get(use.template)),
                        use.line,
                        "{" + use.expression + "}: " + problem);
            }
        });
    }

    static boolean isLoopMetadata(String name, Set<String> names) {
        int mark = name.lastIndexOf('_');
        return mark > 0 && names.contains(name.substring(0, mark)) && LOOP_METADATA.contains(name.substring(mark + 1));
    }

    /** Gives what the template's inserts can see. */
    private Names follow(String template, Names names, boolean mayTestHere) {
        if (!files.containsKey(template) || Collections.frequency(trail, template) > 1) {
            return names.opened();
        }
        boolean mayTestOutside = mayTest;
        Names atOuterInserts = atInserts;
        trail.push(template);
        mayTest = mayTestHere;
        atInserts = Names.NONE;
        check(parsed(template).getNodes(), names);
        Names found = atInserts;
        trail.pop();
        mayTest = mayTestOutside;
        atInserts = atOuterInserts;
        return found;
    }

    private void check(List<TemplateNode> nodes, Names names) {
        for (TemplateNode node : nodes) {
            if (node.isSection()) {
                check(node.asSection(), names);
            } else {
                node.getExpressions().forEach(expression -> check(expression, names, false));
            }
        }
    }

    private void check(SectionNode section, Names names) {
        List<SectionBlock> blocks = section.getBlocks();
        SectionBlock main = blocks.getFirst();
        if (section.getName().equals("if")) {
            checkConditions(blocks, names);
            return;
        }
        // The other blocks of a when may hold bare words that are no variables.
        main.expressions.values().forEach(expression -> check(expression, names, false));
        Names inside = switch (section.getName()) {
            case "for", "each" -> names.with(loopVariables(main));
            case "let", "set" -> names.with(declared(main));
            case "include" -> included(section, names.with(declared(main)));
            case "with", "fragment", "capture" -> names.opened();
            default -> names;
        };
        if (section.getName().equals("insert")) {
            atInserts = atInserts.with(names);
        }
        blocks.forEach(block -> check(block.nodes, inside));
    }

    /** What stands behind a test of a missing variable may well use others that are missing with it. */
    private void checkConditions(List<SectionBlock> blocks, Names names) {
        Names inside = names;
        for (SectionBlock block : blocks) {
            for (Expression condition : block.expressions.values()) {
                inside = check(condition, names, mayTest) ? inside : names.opened();
            }
            check(block.nodes, inside);
        }
    }

    /** Gives what the body of an include can see. */
    private Names included(SectionNode include, Names names) {
        return TemplateCheck.included(include)
                .map(name -> names.with(follow(name.replaceFirst("\\.html$", ""), names, true)))
                .orElseGet(names::opened);
    }

    /** Says whether the expression's variable is there. */
    private boolean check(Expression expression, Names names, boolean excused) {
        List<Expression.Part> parts = expression.getParts();
        if (expression.isLiteral() || expression.hasNamespace() || parts.isEmpty()) {
            return true;
        }
        parts.stream()
                .filter(Expression.Part::isVirtualMethod)
                .flatMap(part -> part.asVirtualMethod().getParameters().stream())
                .forEach(argument -> check(argument, names, excused));
        if (parts.getFirst().isVirtualMethod()
                || !VARIABLE.matcher(parts.getFirst().getName()).matches()) {
            return true;
        }
        Optional<String> problem = names.problemOf(parts);
        boolean hasDefault = parts.stream().anyMatch(part -> DEFAULTS.contains(part.getName()));
        var use = new Use(trail.getFirst(), expression.getOrigin().getLine(), expression.toOriginalString());
        if (problem.isEmpty() || excused || hasDefault) {
            known.add(use);
        } else {
            unknown.putIfAbsent(use, problem.get());
        }
        return problem.isEmpty();
    }

    private Template parsed(String name) {
        return Objects.requireNonNull(markup.template(name));
    }

    private static List<String> loopVariables(SectionBlock loop) {
        String alias = Optional.ofNullable(loop.parameters.get("alias"))
                .filter(it -> VARIABLE.matcher(it).matches())
                .orElse("it");
        return Stream.concat(Stream.of(alias), LOOP_METADATA.stream().map(it -> alias + "_" + it))
                .toList();
    }

    /** A let writes {@code name?} for a default. */
    private static List<String> declared(SectionBlock block) {
        return block.expressions.keySet().stream()
                .map(key -> key.replaceFirst("\\?$", ""))
                .toList();
    }
}
