package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.site.template.Formats;
import dev.sluice.testing.SampleFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The search for mistyped variables when the folder is read. */
class VariablesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeParts() throws IOException {
        write("components/part.yaml", "{params: [name], calls: {user: {get: 'shop:a'}}}");
        write("components/plain.html", "{#if note}{note}{/if}{text}");
        write(
                "_layout.html",
                "{#if subtitle}{subtitle}{by}{/if}{#for row in 2}{#insert}{/insert}{/for}{#if wide == 1}{extra}{/if}");
        write("other.html", "{#component plain text=1 /}{#include _layout extra=1 wide=1 /}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            components/part.html          | {usr.name}                            | {usr.name}: there is no variable 'usr'; there are [name, user]
            components/part.html          | {#if user && !usr}x{/if}              | {usr}: there is no variable 'usr'
            components/part.html          | {#if user}{#else}{usr}{/if}           | {usr}: there is no variable 'usr'
            components/part.html          | {#for x in usrs}{/for}                | {usrs}: there is no variable 'usrs'
            components/part.html          | {#for x in user}{/for}{x}             | {x}: there is no variable 'x'
            components/part.html          | {#for x in user}{y}{/for}             | {y}: there is no variable 'y'; there are [name, user, x]
            components/part.html          | {#component plain text=usr /}         | {usr}: there is no variable 'usr'
            components/part.html          | {user.nick ?: nmae}                   | {nmae}: there is no variable 'nmae'
            components/part.html          | {query.x}                             | {query.x}: there is no variable 'query'
            components/part.fallback.html | {user}                                | {user}: there is no variable 'user'; there are [name]
            components/plain.html         | {txet}                                | {txet}: there is no variable 'txet'; there are [text]
            _layout.html                  | {titel}                               | {titel}: there is no variable 'titel'
            _error.html                   | {eror.status}                         | {eror.status}: there is no variable 'eror'
            page.html                     | {#include _layout}{qeury.x}{/include} | {qeury.x}: there is no variable 'qeury'
            order/[id].html               | {path.ID}                             | {path.ID}: the page's path has no parameter 'ID'; it has [id]
            """)
    void aNameThatNothingGivesIsToldWithItsFileAndLine(String file, String html, String problem) throws IOException {
        write(file, "\n" + html);

        assertThatThrownBy(this::site).hasMessageStartingWith(folder + "/" + file + ", line 2: " + problem);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{#for x in user}{x}{x_count}{x_hasNext}{#else}{name}{/for}{#each user}{it.a}{it_index}{/each}",
                "{#let a=user.a b?=1}{a}{b}{/let}{#set c=2}{c}{/set}",
                "{#with user}{anything}{/with}",
                "{#when name}{#is ON}on{#is in 'a' 'b'}{name}{#else}off{/when}",
                "{maybe ?: 'none'}{maybe.or(name)}{#if maybe??}{maybe}{/if}{#for x in maybe.orEmpty}{/for}",
                "{#include _layout a=1}{a}{row}{name}{/include}",
                "{#fragment id=line rendered=false}{given}{/fragment}{#include $line given=1 /}",
                "{@java.lang.String greeting='hello'}{greeting}",
                "{#if name == 'a' && user.age gt 3 || user.x is null}{this}{data:name}{/if}",
                "{#let path=user}{path.x}{/let}{|{usr}|}{! {usr} !}"
            })
    void whatCanHaveAValueIsLeftAlone(String html) throws IOException {
        write("components/part.html", html);

        assertThatCode(this::site).doesNotThrowAnyException();
    }

    @Test
    void aPageThatAnotherIncludesMayUseWhatThatGivesIt() throws IOException {
        write("header.html", "{title}");
        write("page.html", "{#include header title='a' /}");

        assertThatCode(this::site).doesNotThrowAnyException();
    }

    private void write(String name, String text) throws IOException {
        SampleFiles.write(folder, name, text);
    }

    private Site site() {
        return Site.read(folder, Map.of("shop", Set.of()), Formats.USUAL);
    }
}
