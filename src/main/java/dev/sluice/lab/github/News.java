package dev.sluice.lab.github;

import dev.sluice.pages.Component;
import dev.sluice.pages.Page;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One line for each user. Both modes run the same components; they differ only in how many are used at a time. */
record News(List<String> users, Mode mode) implements Component<Map<String, String>> {
    enum Mode {
        /** All at once: each runs while the others wait. */
        COOPERATIVE,
        /** One after another, as blocking code would. */
        BLOCKING
    }

    @Override
    public Map<String, String> render(Page page) throws InterruptedException {
        var components = new LinkedHashMap<String, Component<String>>();
        users.forEach(user -> components.put(user, new LatestWork(user).orElse(user, "could not be looked up")));
        if (mode == Mode.COOPERATIVE) {
            return page.use(components);
        }
        var lines = new LinkedHashMap<String, String>();
        for (var component : components.entrySet()) {
            lines.put(component.getKey(), page.use(component.getValue()));
        }
        return lines;
    }
}
