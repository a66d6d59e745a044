package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.Composed;
import dev.sluice.pages.Shop;
import dev.sluice.pages.Visitor;
import dev.sluice.pages.site.template.Formats;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(OnFiber.class)
class FlushTest {
    @AutoClose
    private final Shop shop = new Shop(8);

    private final List<String> parts = new CopyOnWriteArrayList<>();

    private final Visitor streaming = new Visitor() {
        @Override
        public Optional<Consumer<Composed<String>>> stream() {
            return Optional.of(part -> parts.add(part.value()));
        }
    };

    @TempDir
    Path folder;

    @BeforeEach
    void writeComponents() throws IOException {
        for (String name : List.of("echo", "vital")) {
            write(
                    "components/" + name + ".yaml",
                    "{required: %s, params: [to], calls: {answer: {get: 'shop:{to}'}}}"
                            .formatted(name.equals("vital")));
            write("components/" + name + ".html", "<{answer.at}>");
        }
    }

    @Test
    void eachPartGoesWhenItIsReadyFromLayoutsConditionsAndLoopsWhileAllCallsRunSideBySide() throws Exception {
        write("_layout.html", "head{#flush /}{#insert}{/insert}foot");
        write(
                "page.html",
                "{#include _layout}{#for i in 2}{#component echo to=i /}{#if true}{#flush /}{/if}{/for}"
                        + "{#component echo to='slow'}late{/component}{/include}");
        shop.server.hold();

        var running = shop.start(site().page("page", Map.of()), streaming);

        shop.server.awaitOpen(3);
        Shop.until(() -> parts.equals(List.of("head")));
        shop.server.release();
        Shop.until(() -> parts.equals(List.of("head", "<1>", "<2>")));
        shop.moveTimeTo(Shop.DEADLINE);
        assertThat(running.await().value()).isEqualTo("latefoot");
    }

    @Test
    void aVisitorWhoTakesNoPartsGetsThePageWhole() throws Exception {
        write("page.html", "a{#flush /}{#component echo to='b' /}{#flush /}c");

        assertThat(shop.compose(site().page("page", Map.of())).value()).isEqualTo("a<b>c");
    }

    @Test
    void aRequiredComponentFailsThePageAtOnceThroughEveryFallback() throws Exception {
        write("components/outer.html", "{#component vital to='none'}inner{/component}");
        write("page.html", "{#component echo to='slow' /}{#component outer}outer{/component}");

        assertThatThrownBy(() -> shop.compose(site().page("page", Map.of()))).hasMessage("shop:none: HTTP 404");
    }

    @Test
    void nothingIsSentPastARequiredComponentThatHasFailed() throws Exception {
        write("components/outer.html", "{#component vital to='broken' /}");
        write("page.html", "a{#component outer}b{/component}{#flush /}c");

        assertThatThrownBy(() ->
                        shop.start(site().page("page", Map.of()), streaming).await())
                .hasMessageContaining("500");
        assertThat(parts).isEmpty();
    }

    private void write(String name, String text) throws IOException {
        SampleFiles.write(folder, name, text);
    }

    private Site site() {
        return Site.read(folder, Map.of("shop", Set.of()), Formats.USUAL);
    }
}
