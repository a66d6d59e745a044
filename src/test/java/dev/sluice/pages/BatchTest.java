package dev.sluice.pages;

import static dev.sluice.pages.Shop.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.OnFiber;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(OnFiber.class)
class BatchTest {
    private static final Batch PRODUCTS = Batch.of(at("products?ids={keys}"));

    @AutoClose
    private final Shop shop = new Shop(16);

    @Test
    void aHundredComponentsThatEachWantOneProductMakeOneRequest() throws InterruptedException {
        List<String> ids = IntStream.range(0, 100).mapToObj(String::valueOf).toList();

        assertThat(names(PRODUCTS, ids.toArray(String[]::new)))
                .isEqualTo(ids.stream().map(id -> "product " + id).toList());
        assertThat(shop.asked()).containsExactly("products?ids=" + String.join(",", ids));
    }

    @Test
    void keysFromAnyDepthGoOutTogetherAndNoKeyGoesTwice() throws InterruptedException {
        Component<String> deep = page -> page.use((Component<String>) inner -> inner.use(name(PRODUCTS, "2")));

        shop.compose(page -> page.use(List.of(name(PRODUCTS, "1"), deep, name(PRODUCTS, "1")))
                + page.use(List.of(name(PRODUCTS, "2"), name(PRODUCTS, "3"))).toString());

        assertThat(shop.asked()).containsExactly("products?ids=1,2", "products?ids=3");
    }

    @Test
    void aBatchIsSplitAtItsMaximumAndAtTheLongestAddress() throws InterruptedException {
        names(new Batch(PRODUCTS.address(), 2, ",", "", "id"), "1", "2", "3");
        assertThat(shop.asked()).containsExactlyInAnyOrder("products?ids=1,2", "products?ids=3");

        String[] keys = IntStream.rangeClosed(1, 9)
                .mapToObj(i -> String.valueOf(i).repeat(900))
                .toArray(String[]::new);
        assertThat(names(PRODUCTS, keys)).allMatch(name -> name.startsWith("product"));
        assertThat(shop.asked()).hasSize(2 + 3).allMatch(target -> target.length() <= PageLimits.ADDRESS_LENGTH);
    }

    @Test
    void aKeyThatIsAbsentOrUnfitFailsAlone() throws InterruptedException {
        assertThat(names(PRODUCTS, "1", "404", "2,3", "", "9".repeat(5_000)))
                .containsExactly("product 1", "ABSENT", "BAD_PARAMETER", "BAD_PARAMETER", "BAD_PARAMETER");
        assertThat(shop.asked()).containsExactly("products?ids=1,404");
    }

    @Test
    void aBulkRequestThatFailsFailsEachOfItsKeys() throws InterruptedException {
        assertThat(names(Batch.of(at("broken?ids={keys}")), "1", "2")).containsExactly("UPSTREAM", "UPSTREAM");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'a': {'name': 'A'}, 'b': null}                    | ""   | id      | A,ABSENT
            {'data': [null, {'sku': {'n': 'b'}, 'name': 'B'}]} | data | sku.n   | ABSENT,B
            {'a': [{'id': 5}], 'b': {'name': 'B'}}             | ""   | id      | ,B
            {'data': [{'id': 'a'}]}                            | ""   | id      | UPSTREAM,UPSTREAM
            [{'sku': 'a'}]                                     | ""   | id      | UPSTREAM,UPSTREAM
            []                                                 | data | id      | UPSTREAM,UPSTREAM
            """)
    void resultsAreFoundByKeyOrTheAnswerIsRefused(String answer, String items, String match, String expected)
            throws InterruptedException {
        shop.has("bulk?id=a&id=b", answer);

        assertThat(String.join(",", names(new Batch(at("bulk?id={keys}"), 9, "&id=", items, match), "a", "b")))
                .isEqualTo(expected);
    }

    private List<String> names(Batch batch, String... keys) throws InterruptedException {
        return shop.compose(page ->
                        page.use(Stream.of(keys).map(key -> name(batch, key)).toList()))
                .value();
    }

    /** The result's name, or the kind of its failure. */
    private static Component<String> name(Batch batch, String key) {
        return page -> {
            try {
                return page.request(batch, key).await().path("name").asText();
            } catch (PageException failure) {
                return failure.kind().name();
            }
        };
    }
}
