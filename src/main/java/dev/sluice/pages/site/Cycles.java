package dev.sluice.pages.site;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A depth-first search for names that need each other. */
public final class Cycles {
    private final Map<String, List<String>> needs;
    private final List<String> path = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    private Cycles(Map<String, List<String>> needs) {
        this.needs = needs;
    }

    /** The first cycle, from a name back to that name. */
    public static Optional<List<String>> find(Map<String, List<String>> needs) {
        return new Cycles(needs).below(needs.keySet());
    }

    private Optional<List<String>> below(Collection<String> names) {
        for (String name : names) {
            int earlier = path.indexOf(name);
            path.add(name);
            if (earlier >= 0) {
                return Optional.of(path.subList(earlier, path.size()));
            }
            if (seen.add(name)) {
                Optional<List<String>> cycle = below(needs.getOrDefault(name, List.of()));
                if (cycle.isPresent()) {
                    return cycle;
                }
            }
            path.removeLast();
        }
        return Optional.empty();
    }
}
