package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.Composed;
import dev.sluice.pages.PageException;
import dev.sluice.pages.Shop;
import dev.sluice.pages.site.template.Formats;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(OnFiber.class)
class SiteTest {
    private static final String PROFILE = """
            params: [name]
            calls:
              products: { get: "shop:items/{it.productId}", each: orders }
              orders:   { get: "shop:orders?user={user.id}", optional: true }
              user:     { get: "shop:users/{name}" }
            """;

    @AutoClose
    private final Shop shop = new Shop(16);

    @TempDir
    Path folder;

    @BeforeEach
    void writeEcho() throws IOException {
        component("echo", "{params: [to], calls: {answer: {get: 'shop:{to}'}}}", "<{answer.at}>");
    }

    @Test
    void callsRunInTheOrderThatTheirNamesImply() throws Exception {
        component("profile", PROFILE, "");
        shop.has("users/ada", "{'id': 7, 'owes': 19.90}")
                .has("orders?user=7", "[{'productId': 2}, {'productId': 'x'}]");

        assertThat(data("profile", Map.of("name", "ada")))
                .isEqualTo("{'products':[{'at':'items/2'},{'at':'items/x'}],"
                        + "'orders':[{'productId':2},{'productId':'x'}],'user':{'id':7,'owes':19.90}} []");
    }

    @Test
    void anOptionalCallThatFailsIsNullAndWhatNeedsItIsLeftOut() throws Exception {
        component("part", """
                calls:
                  failed: { get: "shop:broken", optional: true }
                  absent: { get: "shop:none", optional: true }
                  next:   { get: "shop:next/{failed.id}" }
                  many:   { get: "shop:many/{it}", each: failed.list }
                  list:   { get: "shop:list" }
                  some:   { get: "shop:{it}", each: list, optional: true }
                """, "");
        shop.has("list", "['a', 'none']");

        assertThat(data("part", Map.of()))
                .isEqualTo("{'failed':null,'absent':null,'next':null,'many':[],'list':['a','none'],"
                        + "'some':[{'at':'a'},null]} [part.failed]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {}          | []               | the call 'orders' needs user.id, which has no value
            {'id': [1]} | []               | the call 'orders' needs user.id, which is not text or a number
            {'id': 7}   | {'productId': 1} | the call 'products' needs orders, which is not a list
            """)
    void anAnswerOfAnotherShapeIsNamed(String user, String orders, String message) throws Exception {
        component("profile", PROFILE.replace(", optional: true", ""), "");
        shop.has("users/ada", user).has("orders?user=7", orders);

        assertThatThrownBy(() -> data("profile", Map.of("name", "ada"))).hasMessage(message);
    }

    @Test
    void aListPastTheLimitIsRefusedBeforeAnyOfItsCalls() throws Exception {
        component("profile", PROFILE, "");
        shop.has("users/ada", "{'id': 7}").has("orders?user=7", "[" + "{'productId': 1},".repeat(1_000) + "{}]");

        assertThatThrownBy(() -> data("profile", Map.of("name", "ada"))).hasMessageContaining("1001 items");
        assertThat(shop.asked()).hasSize(2);
    }

    @Test
    void tagsInLoopsAndInsideComponentsAllRequestAtOnceAndLandInTheirPlaces() throws Exception {
        write("components/pair.html", "({#component echo to=left /}{#component echo to='z' /})");
        write("page.html", "a{#for i in 3}{#component echo to=i /}{/for}b{#component pair left=query.x /}c");
        shop.server.hold();
        var running = shop.start(site().page("page", Map.of("x", "y")));

        shop.server.awaitOpen(5);
        shop.server.release();

        assertThat(running.await().value()).isEqualTo("a<1><2><3>b(<y><z>)c");
    }

    @Test
    void anInnerComponentWaitsOnlyForTheCallsThatItsTagNames() throws Exception {
        component(
                "outer",
                "{timeout: 500ms, calls: {quick: {get: 'shop:a'}, slow: {get: 'shop:slow', optional: true}}}",
                "{slow.at ?: 'late'}{#component echo to=quick.next /}");
        write("page.html", "{#component outer /}");
        shop.has("a", "{'next': 'b'}");
        var running = shop.start(site().page("page", Map.of()));

        shop.server.await("the inner call", () -> shop.asked().containsAll(List.of("b", "slow")));
        Shop.until(() -> shop.gate().active() == 1 && shop.timers.pending() == 3);
        shop.moveTimeTo(Duration.ofMillis(500));

        assertThat(summary(running.await())).isEqualTo("late<b> [outer.slow]");
    }

    @Test
    void aHundredTagsThatEachWantOneProductMakeOneRequest() throws Exception {
        component("product", """
                params: [id]
                calls:
                  product: { get: "shop:products?ids={keys}", batch: { key: id } }
                """, "{product.name};");

        assertThat(page("{#for i in 100}{#component product id=i /}{/for}"))
                .isEqualTo(IntStream.rangeClosed(1, 100)
                        .mapToObj(i -> "product " + i + ";")
                        .collect(Collectors.joining("", "", " []")));
        assertThat(shop.asked()).hasSize(1);
    }

    @Test
    void eachAndDefaultsGoWithABatch() throws Exception {
        component("cart", """
                params: [lang]
                defaults: { lang: en }
                calls:
                  cart: { get: "shop:cart" }
                  all:
                    get: "shop:products?lang={lang}&ids={keys}"
                    each: cart.lines
                    batch: { key: "{it.id}", max: 2 }
                """, "{#each all}{it.name};{/each}");
        shop.has("cart", "{'lines': [{'id': 1}, {'id': 2}, {'id': 1}, {'id': 3}]}");

        assertThat(page("{#component cart /}")).isEqualTo("product 1;product 2;product 1;product 3; []");
        assertThat(shop.asked())
                .containsExactlyInAnyOrder("cart", "products?lang=en&ids=1,2", "products?lang=en&ids=3");
    }

    @Test
    void aFailedComponentShowsItsTagsBodyOrItsFallbackFileOrNothing() throws Exception {
        String tags = "{#component echo to='broken'}body{/component}|{#component echo to='none' /}|"
                + "{#component echo to=query.absent /}|{#component echo to='a'}unused{/component}";
        assertThat(page(tags)).isEqualTo("body|||<a> [echo]");

        write("components/echo.fallback.html", "no {to}");
        assertThat(page(tags)).isEqualTo("body|no none|no |<a> [echo]");

        write("components/echo.fallback.html", "no {#with 1}{answer}{/with}");
        assertThat(page(tags)).isEqualTo("body|||<a> [echo, echo.fallback]");
    }

    @Test
    void aComponentPastItsTimeoutShowsItsFallbackAndItsCallIsCut() throws Exception {
        component("late", "{timeout: 500ms, calls: {answer: {get: 'shop:slow'}}}", "{answer}");
        write("page.html", "a{#component late}late{/component}b");
        var running = shop.start(site().page("page", Map.of()));
        shop.server.awaitOpen(1);

        shop.moveTimeTo(Duration.ofMillis(500));

        assertThat(summary(running.await())).isEqualTo("alateb [late]");
        shop.server.awaitOpen(0);
    }

    @Test
    void valuesAreEscapedOnceAndNeverRunAsTemplates() throws Exception {
        write("components/inner.html", "<i>{text}</i>");
        component("outer", "{calls: {got: {get: 'shop:a'}}}", "{#component inner text=got.x /}{got.x.raw}{got.y}");
        shop.has("a", "{'x': '<b>&{query}', 'y': ['<']}");
        write("page.html", "{query.q}{#component outer /}");

        assertThat(shop.compose(site().page("page", Map.of("q", "\"'<>"))).value())
                .isEqualTo("&quot;&#39;&lt;&gt;<i>&lt;b&gt;&amp;{query}</i><b>&{query}[&quot;&lt;&quot;]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {shirt.size} {shirt.tags.size} {shirt.price} {shirt.tags.0}        | XL 2 19.90 a
            {shirt['a b']} {shirt.get(shirt.tags.0)}                           | 1 first
            [{shirt.no}{shirt.no.more}{shirt.nil.more}{shirt.no.raw}]          | []
            [{shirt.tags.5}] {shirt.no ?: 'none'} {shirt.nil ?: 'none'}        | [] none none
            {#if shirt.no}yes{#else if shirt.price > 10 && shirt.new}dear{/if} | dear
            {#for tag in shirt.tags}{tag_count}{tag}{/for}                     | 1a2b
            {#for tag in shirt.no}{tag}{#else}none{/for}                       | none
            {#for field in shirt.made}{field.key}={field.value}{/for}          | in=Italy
            {#component show value=shirt.made /}                               | Italy
            """)
    void templatesReadJson(String template, String expected) throws Exception {
        write("components/show.html", "{value.in}");
        component("shirt", "{calls: {shirt: {get: 'shop:shirt'}}}", template);
        shop.has("shirt", """
                {'size': 'XL', 'tags': ['a', 'b'], 'price': 19.90, 'a b': 1, 'a': 'first', 'nil': null, 'new': true,
                 'made': {'in': 'Italy'}}""");

        assertThat(page("{#component shirt /}")).isEqualTo(expected + " []");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {#with user}{usr.name}{/with}   | 'usr' in {usr.name} is not known
            {user.at.getClass}              | 'getClass' in {user.at.getClass} is not known
            {#for x in user.at.all}{/for}   | 'all' in {user.at.all} is not known
            {#component echo to=user.at.x /} | 'x' in {user.at.x} is not known
            {#for x in 2000000000}{x}{/for} | a loop counts to 1000 at most
            """)
    void aMistakeInATemplateFailsItsComponentWithTheLine(String template, String message) throws Exception {
        component("part", "{calls: {user: {get: 'shop:a'}}}", "\n" + template);
        write("page.html", "{#component part /}");

        assertThat(shop.compose(site().page("page", Map.of())).gaps().getFirst().failure())
                .hasMessage("components/part.html, line 2: " + message);
    }

    @Test
    void aComponentThatAlwaysFindsMoreToShowEndsAtTheLimitOfNesting() throws Exception {
        write("components/tree.html", ".{#if true}{#component tree /}{/if}");

        assertThat(page("{#component tree /}")).isEqualTo(".".repeat(32) + " [tree]");
        assertThat(shop.compose(site().page("page", Map.of())).gaps().getFirst().failure())
                .hasMessageContaining("includes itself");
    }

    @Test
    void aTemplateThatGoesOnIncludingItselfIsNamed() throws Exception {
        write("_tree.html", "{#if true}{#include _tree /}{#include _tree /}{/if}");

        assertThatThrownBy(() -> page("{#include _tree /}"))
                .hasMessageStartingWith("_tree.html, line 1: includes nest over 100 deep");
    }

    @Test
    void oneAnswerShownAThousandTimesEndsAtTheLimitOfOutput() throws Exception {
        String yaml = "{calls: {list: {get: 'shop:list'}, all: {get: 'shop:{it}', each: list}}}";
        component("whole", yaml, "{all}");
        component("loop", yaml, "{#each all}{it}{/each}");
        shop.has("list", "[" + "1,".repeat(999) + "1]").has("1", "'" + "x".repeat(2_000_000) + "'");

        assertThat(page("{#component whole /}{#component loop /}")).isIn(" [whole, loop]", " [loop, whole]");
    }

    @Test
    void aPageIncludesALayoutWhichIsNoPageItself() throws Exception {
        write("_layout.html", "[{#component echo to='top' /}{#insert}{/insert}]");

        assertThat(page("{#include _layout}{#component echo to='a' /}{/include}"))
                .isEqualTo("[<top><a>] []");
        for (String name : List.of("_layout", "components/echo", "../page", "absent")) {
            assertThatThrownBy(() -> site().page(name, Map.of())).isInstanceOf(PageException.class);
        }
    }

    @Test
    void filesAsPeopleSaveThemWorkLikeCleanOnes() throws Exception {
        write(
                "components/saved.YML",
                "\uFEFF\r\nParams: to\r\n\r\ncalls:\r\n  a:\r\n    GET: shop:{to}\r\n    optional: Yes\r\n");
        write("components/saved.html", "\uFEFF{#if a}\r\n{a.at}\r\n{/if}\r\n");
        write("components/.#saved.html", "{#if");
        write("components/saved.html~", "{#if");

        assertThat(page("{#component saved to='é' /}")).isEqualTo("%C3%A9\r\n []");
    }

    private void component(String name, String yaml, String html) throws IOException {
        write("components/" + name + ".yaml", yaml);
        write("components/" + name + ".html", html);
    }

    private void write(String name, String text) throws IOException {
        SampleFiles.write(folder, name, text);
    }

    private Site site() {
        return Site.read(folder, Map.of("shop", Set.of()), Formats.USUAL);
    }

    private String page(String html) throws Exception {
        write("page.html", html);
        return summary(shop.compose(site().page("page", Map.of())));
    }

    private String data(String name, Map<String, String> query) throws InterruptedException {
        return summary(shop.compose(site().data(name, query))).replace('"', '\'');
    }

    /** The value, then the names of the gaps. */
    private static String summary(Composed<?> page) {
        return page.value() + " " + page.gaps().stream().map(Composed.Gap::name).toList();
    }
}
