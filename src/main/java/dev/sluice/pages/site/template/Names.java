package dev.sluice.pages.site.template;

import io.quarkus.qute.Expression;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The variables that a place in a template can see.
 *
 * @param open whether it may see any others too
 * @param pathParameters present while {@code path} is the page's own
 */
record Names(Set<String> known, boolean open, Optional<List<String>> pathParameters) {
    static final String PATH = "path";
    static final Names NONE = new Names(Set.of(), false, Optional.empty());

    Names with(Collection<String> more) {
        var all = new LinkedHashSet<>(known);
        all.addAll(more);
        return new Names(all, open, pathParameters.filter(_ -> !more.contains(PATH)));
    }

    /** These, and what either can see. */
    Names with(Names other) {
        return new Names(
                with(other.known).known,
                open || other.open,
                pathParameters.filter(_ -> other.pathParameters.isPresent() || !other.known.contains(PATH)));
    }

    Names opened() {
        return new Names(known, true, Optional.empty());
    }

    /** What is wrong with an expression that starts with these parts, if anything. */
    Optional<String> problemOf(List<Expression.Part> parts) {
        String name = parts.getFirst().getName();
        if (!open && !known.contains(name)) {
            List<String> others = known.stream()
                    .filter(it -> !VariableCheck.isLoopMetadata(it, known))
                    .toList();
            return Optional.of("there is no variable '%s'; %s"
                    .formatted(name, others.isEmpty() ? "none is given here" : "there are " + others));
        }
        return pathParameters
                .filter(_ ->
                        name.equals(PATH) && parts.size() > 1 && !parts.get(1).isVirtualMethod())
                .filter(parameters -> !parameters.contains(parts.get(1).getName()))
                .map(parameters -> "the page's path has no parameter '%s'; it has %s"
                        .formatted(parts.get(1).getName(), parameters));
    }
}
