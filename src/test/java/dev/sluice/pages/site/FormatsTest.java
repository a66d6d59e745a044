package dev.sluice.pages.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.pages.Shop;
import dev.sluice.pages.site.template.Formats;
import dev.sluice.testing.OnFiber;
import dev.sluice.testing.SampleFiles;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(OnFiber.class)
class FormatsTest {
    @AutoClose
    private static final Shop SHOP = new Shop(1).has("a", """
            {'price': 19.9, 'big': 1234567.125, 'text': '2.5', 'huge': 1e999999999, 'empty': '', 'nil': null, 'code': 'jpy',
             'at': '2026-03-01T23:30:00+01:00', 'plain': '2026-03-01 09:05:00', 'short': '2026-03-01T23:30:00.000+0100',
             'day': '2026-03-01', 'seconds': 1772404200, 'millis': 1772404200000, 'date': 'own', 'no': '2026-02-30'}""");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {a.price.money('USD')} {a.price.money('EUR', 'de_DE')} {a.big.money(a.code)} | $19.90 19,90 € ¥1,234,567
            {a.big.number} {a.big.number(2)} {a.text.number(0)} {a.text.number('0%')}    | 1,234,567.125 1,234,567.13 3 250%
            {a.big.number(0, 'de')} {a.big.number(0, a.absent)} {a.big.number(0, 'x!')}  | 1.234.567 1,234,567 1,234,567
            {a.at.date} {a.at.time} {a.at.dateTime}                                      | Mar 1, 2026 11:30 PM Mar 1, 2026, 11:30 PM
            {a.at.date('long', 'de')} {a.at.date('d MMM HH:mm', 'en', 'Asia/Tokyo')}     | 1. März 2026 2 Mar 07:30
            {a.day.date('', '', 'America/Lima')} {a.plain.time('HH:mm')} {a.short.time}  | Mar 1, 2026 09:05 11:30 PM
            {a.seconds.date('yyyy-MM-dd HH:mm')} {a.millis.date('yyyy-MM-dd HH:mm')}     | 2026-03-01 22:30 2026-03-01 22:30
            [{a.absent.money('EUR')}{a.nil.date}{a.empty.date}] {a.absent.date ?: '-'}   | [] -
            {a.date} {a.day.date('<d>')}                                                 | own &lt;1&gt;
            """)
    void valuesAreShownForPeople(String template, String expected) throws Exception {
        assertThat(show(template, Formats.USUAL)).isEqualTo(expected);
    }

    @Test
    void theSettingsGiveTheLocaleAndTheZone() throws Exception {
        var formats = new Formats(Locale.GERMANY, Optional.of(ZoneId.of("Asia/Tokyo")));

        assertThat(show("{a.price.money} {a.at.dateTime}", formats)).isEqualTo("19,90 € 02.03.2026, 07:30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {a.date.number} | .number cannot show its value: it is not a number
            {a.huge.number} | .number cannot show its value: it is not a number
            {a.price.money} | .money cannot show its value: it needs the code of a currency
            {a.no.date}     | .date cannot show its value: it is not a date
            """)
    void aValueThatDoesNotFitFailsItsComponentWithTheCause(String template, String cause) {
        assertThatThrownBy(() -> show(template, Formats.USUAL))
                .hasMessageStartingWith("components/part.html: " + cause);
    }

    /** With plain spaces for those that do not break. */
    private String show(String template, Formats formats) throws Exception {
        SampleFiles.write(folder, "components/part.yaml", "{required: true, calls: {a: {get: 'shop:a'}}}");
        SampleFiles.write(folder, "components/part.html", template);
        SampleFiles.write(folder, "index.html", "{#component part /}");
        return SHOP.compose(Site.read(folder, Map.of("shop", Set.of()), formats).page("", Map.of()))
                .value()
                .replaceAll("\\h", " ");
    }
}
