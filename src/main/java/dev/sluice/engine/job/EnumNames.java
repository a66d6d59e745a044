package dev.sluice.engine.job;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How enum constants are spelled in JSON, in flags and in the store: {@code SENT_UNCHANGED} is {@code sent-unchanged}. */
public final class EnumNames {
    private EnumNames() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /**
     * The constant for a word in any letter case.
     *
     * @param field what to call the word if it is rejected
     */
    public static <E extends Enum<E>> E parse(Class<E> type, String field, String word) {
        try {
            return Enum.valueOf(type, word.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
        } catch (IllegalArgumentException e) {
            String choices =
                    Stream.of(type.getEnumConstants()).map(EnumNames::of).collect(Collectors.joining(", "));
            throw Rejection.invalid("%s must be one of %s, not '%s'".formatted(field, choices, word));
        }
    }
}
