package dev.sluice.pages.site.template;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.FormatStyle;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shows numbers, money and dates for people, as in {@code {price.money('EUR')}}. Safe from any thread.
 *
 * @param locale where a template names none
 * @param zone where a template names none; if empty, a time keeps its own offset
 */
public record Formats(Locale locale, Optional<ZoneId> zone) {
    public static final Formats USUAL = new Formats(Locale.ENGLISH, Optional.empty());

    static final Set<String> NAMES = Set.of("number", "money", "date", "time", "dateTime");

    /** An answer's 1e999999999 would otherwise be written out. */
    private static final int MAX_DIGITS = 100;

    /** As seconds this is in the year 5138, and as milliseconds in 1973. */
    private static final long FIRST_MILLISECOND = 100_000_000_000L;

    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .parseLenient()
            .appendOffset("+HH", "Z")
            .appendPattern("['['VV']']")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** The JDK keeps data for each locale that is ever used, so a visitor's text only chooses among these. */
    private static final class Known {
        static final Set<Locale> LOCALES = Locale.availableLocales().collect(Collectors.toSet());
    }

    /** The known locale that is nearest to a tag such as {@code de-CH} or {@code de_CH}. */
    public static Optional<Locale> locale(String tag) {
        Locale asked = Locale.forLanguageTag(tag.replace('_', '-'));
        return Stream.of(asked, Locale.of(asked.getLanguage()))
                .filter(it -> !it.getLanguage().isEmpty() && Known.LOCALES.contains(it))
                .findFirst();
    }

    /**
     * The time zone of a name.
     *
     * @throws IllegalArgumentException if there is no such zone
     */
    public static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException _) {
            throw new IllegalArgumentException("'" + name + "' is not a time zone such as Europe/Berlin or UTC");
        }
    }

    /**
     * Shows a text or a number by one of the {@link #NAMES}. Empty text stays empty.
     *
     * @param arguments the form, the locale and the zone; any may be empty or left off
     * @throws IllegalArgumentException with the cause, which does not quote the value
     */
    String apply(String name, Object value, List<String> arguments) {
        if (value.toString().isBlank()) {
            return "";
        }
        String form = argument(arguments, 0).orElse("");
        Locale language = argument(arguments, 1).flatMap(Formats::locale).orElse(locale);
        try {
            return switch (name) {
                case "number" -> rounded(numberFormat(form, language), value);
                case "money" -> rounded(moneyFormat(form, language), value);
                default ->
                    dateFormat(name, form)
                            .withLocale(language)
                            .format(temporal(
                                    value,
                                    argument(arguments, 2).map(Formats::zone).or(() -> zone)));
            };
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException("." + name + " cannot show its value: " + e.getMessage(), e);
        }
    }

    private static Optional<String> argument(List<String> arguments, int index) {
        return arguments.stream().skip(index).findFirst().filter(text -> !text.isEmpty());
    }

    private static NumberFormat numberFormat(String form, Locale language) {
        if (form.isEmpty()) {
            return NumberFormat.getNumberInstance(language);
        }
        return form.matches("\\d|[1-9]\\d")
                ? withDecimals(NumberFormat.getNumberInstance(language), Integer.parseInt(form))
                : new DecimalFormat(form, DecimalFormatSymbols.getInstance(language));
    }

    private static NumberFormat moneyFormat(String code, Locale language) {
        Currency currency;
        try {
            currency = code.isEmpty()
                    ? Currency.getInstance(language)
                    : Currency.getInstance(code.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("it needs the code of a currency, as in money('EUR')");
        }
        NumberFormat format = NumberFormat.getCurrencyInstance(language);
        format.setCurrency(currency);
        return withDecimals(format, currency.getDefaultFractionDigits() < 0 ? 2 : currency.getDefaultFractionDigits());
    }

    private static NumberFormat withDecimals(NumberFormat format, int decimals) {
        format.setMinimumFractionDigits(decimals);
        format.setMaximumFractionDigits(decimals);
        return format;
    }

    private static String rounded(NumberFormat format, Object value) {
        format.setRoundingMode(RoundingMode.HALF_UP);
        return format.format(decimal(value));
    }

    private static BigDecimal decimal(Object value) {
        String text = value.toString().strip();
        if (text.length() > MAX_DIGITS || !text.matches("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,2})?")) {
            throw new IllegalArgumentException("it is not a number of up to " + MAX_DIGITS + " digits");
        }
        return new BigDecimal(text);
    }

    private static DateTimeFormatter dateFormat(String name, String form) {
        if (!form.matches("(?i)|short|medium|long|full")) {
            return DateTimeFormatter.ofPattern(form);
        }
        Optional<FormatStyle> style = Optional.of(form)
                .filter(it -> !it.isEmpty())
                .map(it -> FormatStyle.valueOf(it.toUpperCase(Locale.ROOT)));
        return switch (name) {
            case "date" -> DateTimeFormatter.ofLocalizedDate(style.orElse(FormatStyle.MEDIUM));
            case "time" -> DateTimeFormatter.ofLocalizedTime(style.orElse(FormatStyle.SHORT));
            default ->
                DateTimeFormatter.ofLocalizedDateTime(
                        style.orElse(FormatStyle.MEDIUM), style.orElse(FormatStyle.SHORT));
        };
    }

    /** A day, or a time without an offset, is shown as it is in any zone. */
    private static ZonedDateTime temporal(Object value, Optional<ZoneId> zone) {
        ZoneId orUtc = zone.orElse(ZoneOffset.UTC);
        if (value instanceof Number || value.toString().matches("\\d{9,}")) {
            long count = decimal(value).toBigInteger().longValueExact();
            return (count < FIRST_MILLISECOND ? Instant.ofEpochSecond(count) : Instant.ofEpochMilli(count))
                    .atZone(orUtc);
        }
        try {
            String text = value.toString().strip().replaceFirst(" ", "T");
            return switch (ISO.parseBest(text, ZonedDateTime::from, LocalDateTime::from, LocalDate::from)) {
                case ZonedDateTime time -> time.withZoneSameInstant(zone.orElse(time.getZone()));
                case LocalDateTime time -> time.atZone(orUtc);
                case TemporalAccessor day -> LocalDate.from(day).atStartOfDay(orUtc);
            };
        } catch (DateTimeParseException _) {
            throw new IllegalArgumentException("it is not a date in ISO 8601, such as 2026-03-01T09:30:00Z");
        }
    }
}
