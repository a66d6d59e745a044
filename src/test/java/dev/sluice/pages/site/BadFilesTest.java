package dev.sluice.pages.site;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.site.template.Formats;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            calls: {a: {get: 'shp:x?key=secret'}}                 | calls.a.get: there is no http remote named 'shp'; the settings have [shop]
            calls: {a: {get: 'shop:{nmae}'}}                      | calls.a.get: 'nmae' is no parameter or call; there are [name, a]
            calls: {a: {get: 'shop:{b.id}'}, b: {get: 'shop:{a}'}} | calls.a: these wait for each other in a cycle: a -> b -> a
            calls: {a: {get: 'shop:{it}', each: a}}               | calls.a: these wait for each other in a cycle: a -> a
            calls: {a: {get: 'shop:{it}'}}                        | calls.a.get: 'it' is the item of a list
            calls: {a: {get: 'shop:{name[0]}'}}                   | calls.a.get: 'name[0]' is not a name or a dotted path
            calls: {a: {get: 'http://u:secret@127.0.0.1/x'}}      | calls.a.get: an address is a remote's name
            calls: {a: {get: shop:x/{name}?key=secret}}           | not valid YAML
            calls: {a: {post: 'shop:x'}}                          | calls.a.post: there is no such key
            calls: {a: {}}                                        | calls.a: needs get
            calls: {a: {get: 'shop:x'}, a: {get: 'shop:y'}}       | calls.a: is given twice
            calls: {name: {get: 'shop:x'}}                        | calls.name: the name 'name' is used twice
            calls: {it: {get: 'shop:x'}}                          | calls.it: 'it' cannot be a name
            calls: [a]                                            | calls: expected 'key: value' entries
            calls: {a: {get: 'shop:x', optional: maybe}}          | calls.a.optional: expected true or false
            calls: {a: {get: 'shop:x', batch: {key: name}}}       | calls.a.batch: the address of a batch needs the place {keys}
            calls: {a: {get: 'shop:{keys}', batch: {}}}           | calls.a.batch: needs a key
            calls: {a: {get: 'shop:{keys}', batch: {key: name, max: 0}}} | calls.a.batch: max must be from 1 to 1000
            defaults: {lang: en}                                  | defaults.lang: is not among the params
            calls: {a: {get: 'shop:x', cache: long}}              | calls.a.cache: 'long' is not a duration
            calls: {a: {get: 'shop:x', pass-headers: [Cookie]}}   | calls.a.pass-headers: 'Cookie' is not among the remote's
            required: perhaps                                     | required: expected true or false
            timeout: soon                                         | timeout: 'soon' is not a duration
            timeout: 0s                                           | timeout: must be more than zero
            """)
    void aBadDefinitionIsToldWithItsFileLineAndCause(String yaml, String cause) throws IOException {
        SampleFiles.write(folder, "components/part.yaml", "params: [name]\n" + yaml);

        assertRefused("components/part.yaml, line 2: " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {#if query.x}{#component prat /}{/if}   | the component 'prat' needs the file components/prat.html
            {#component part /}                     | 'part' needs the parameter 'name'
            {#component part name=1 nmae=1 /}       | 'part' has no parameter 'nmae'; it takes [name]
            {#component part 'ada' /}               | write a component's parameters as name=value
            {#include _layuot /}                    | there is no template '_layuot' to include
            <style>p{color:red}</style>             | {color:red} is no value
            {#flush}text{/flush}                    | a flush has no body
            {query.x.money('EURO')}                 | .money cannot show its value: it needs the code of a currency
            {query.x.date('d MMM', 'de', 'Berlin')} | .date cannot show its value: 'Berlin' is not a time zone
            {#eval query.x /}                       | no section helper found
            {#if query.x}                           | unterminated section
            """)
    void aBadTemplateIsToldWithItsFileLineAndCause(String html, String cause) throws IOException {
        SampleFiles.write(folder, "components/part.yaml", "params: [name]");
        SampleFiles.write(folder, "components/part.html", "{name}");
        SampleFiles.write(folder, "team.html", "<h1>Team</h1>\n" + html);

        assertRefused("team.html, line 2: " + cause);
    }

    @Test
    void componentsThatAlwaysUseEachOtherAreACycle() throws IOException {
        SampleFiles.write(folder, "components/a.html", "{#component b /}");
        SampleFiles.write(folder, "components/b.html", "{#component a /}");

        assertRefused(
                "components/a.html: these use each other in a cycle: components/a -> components/b -> components/a");
    }

    @Test
    void aComponentThatIncludesItselfWithinALetIsACycleToo() throws IOException {
        SampleFiles.write(folder, "components/a.html", "{#let x=1}{#include components/a /}{/let}");

        assertRefused("components/a.html: these use each other in a cycle: components/a -> components/a");
    }

    @Test
    void aComponentCannotFlush() throws IOException {
        SampleFiles.write(folder, "components/a.html", "{#flush /}");

        assertRefused("components/a.html, line 1: {#flush /} belongs in a page or a layout");
    }

    @Test
    void twoPagesForTheSamePathsAreRefused() throws IOException {
        SampleFiles.write(folder, "order/[id].html", "");
        SampleFiles.write(folder, "order/[name].html", "");

        assertRefused("order/[name].html: order/[id].html answers the same paths");
    }

    @Test
    void aTemplateInAnotherEncodingIsRefused() throws IOException {
        Files.writeString(folder.resolve("team.html"), "Café au lait", ISO_8859_1);

        assertRefused("team.html: save it as UTF-8");
    }

    @Test
    void twoDefinitionsOfOneComponentAreRefused() throws IOException {
        SampleFiles.write(folder, "components/a.yaml", "");
        SampleFiles.write(folder, "components/a.yml", "");

        assertRefused("components/a.yml: a.yaml has the same name");
    }

    private void assertRefused(String start) {
        assertThatThrownBy(() -> Site.read(folder, Map.of("shop", Set.of()), Formats.USUAL))
                .isInstanceOf(SiteException.class)
                .hasMessageStartingWith(folder + "/" + start)
                .hasMessageNotContaining("secret");
    }
}
