package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutesTest {
    private final Routes routes = new Routes();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                | index {}
            index.html        | index {}
            team              | team {}
            team/             | team {}
            shop              | shop {}
            shop/             | shop/index {}
            order/new         | order/new {}
            order/7           | order/[id] {id=7}
            order/a%2Fb+c%20d | order/[id] {id=a/b+c d}
            order/%5Bid%5D    | order/[id] {id=[id]}
            order/new/lines/2 | order/[id]/lines/[line] {id=new, line=2}
            user/ada          | user/[name]/index {name=ada}
            order             |
            order/7/more      |
            """)
    void aPathFindsItsPageAndItsParameters(String path, String expected) {
        List.of(
                        "index",
                        "team",
                        "shop",
                        "shop/index",
                        "order/new",
                        "order/[id]",
                        "order/[id]/lines/[line]",
                        "user/[name]/index")
                .forEach(name -> routes.add(name, Path.of(name)));

        assertThat(routes.find(path).map(match -> match.page() + " " + match.parameters()))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
