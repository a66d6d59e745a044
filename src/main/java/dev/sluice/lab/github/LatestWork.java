package dev.sluice.lab.github;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pages.Address;
import dev.sluice.pages.Component;
import dev.sluice.pages.Page;
import dev.sluice.pages.PageException;

/** Says what a user last worked on: the Composer package in the repository of their latest event, or that repository. */
record LatestWork(String user) implements Component<String> {
    static final Address EVENTS = Address.of("github-api:users/{user}/events/public?per_page=1");
    static final Address MANIFEST = Address.of("github-raw:{owner}/{name}/HEAD/composer.json");

    @Override
    public String render(Page page) throws InterruptedException {
        JsonNode events = page.get(EVENTS.with("user", user));
        String repository = events.at("/0/repo/name").asText("");
        String[] parts = repository.split("/", 2);
        if (parts.length < 2) {
            return "has no public activity";
        }
        String name = packageName(page, MANIFEST.with("owner", parts[0]).with("name", parts[1]));
        return name.isEmpty() ? "last worked on the repository " + repository : "last worked on the package " + name;
    }

    /** Most repositories have no composer.json, so only another failure leaves a gap. */
    private String packageName(Page page, Address manifest) throws InterruptedException {
        try {
            return page.get(manifest).path("name").asText("");
        } catch (PageException failure) {
            if (failure.kind() != PageException.Kind.ABSENT) {
                page.noteGap(user, failure);
            }
            return "";
        }
    }
}
