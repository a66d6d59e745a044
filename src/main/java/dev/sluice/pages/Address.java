package dev.sluice.pages;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.pages.PageException.Kind;
import dev.sluice.pages.upstream.CallOptions;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/**
 * What to GET: a remote, and a path and query below its URL, as in {@code shop:users/{name}?lang={lang}}. Each place in
 * braces is filled by {@link #with}, which encodes the value so that it changes nothing around it.
 */
public final class Address {
    private static final Pattern SHAPE = Pattern.compile("([\\w.-]+):(?!//)\\s*/?(.*)");
    private static final Pattern PLACE = Pattern.compile("\\{\\s*([^{}\\s]+)\\s*}");
    private static final Pattern PLACE_OR_UNSAFE =
            Pattern.compile(PLACE.pattern() + "|%(?!\\p{XDigit}{2})|[^-\\w.~!$&'()*+,;=:@/?%]");

    /** Some servers decode a slash before they resolve dots, so the dots are refused wherever they stand alone. */
    private static final Pattern DOT_SEGMENT = Pattern.compile("(?:^|[/\\\\])\\.\\.?(?:$|[/\\\\;])");

    private final String remote;
    private final String target;
    private final CallOptions options;
    private final boolean optional;

    private Address(String remote, String target, CallOptions options, boolean optional) {
        this.remote = remote;
        this.target = target;
        this.options = options;
        this.optional = optional;
    }

    /**
     * Reads an address that the page's author wrote. Values from anyone else belong in its places.
     *
     * @throws IllegalArgumentException if it is no address
     */
    public static Address of(String text) {
        Matcher shape = SHAPE.matcher(text.strip());
        if (!shape.matches()) {
            throw new IllegalArgumentException("an address is a remote's name, a colon and a path on one line, such as"
                    + " shop:users/{name}; the remote's URL belongs in the settings");
        }
        String target = PLACE_OR_UNSAFE.matcher(shape.group(2)).replaceAll(Address::normal);
        var address = new Address(shape.group(1), target, CallOptions.USUAL, false);
        if (DOT_SEGMENT.matcher(address.path()).find()) {
            throw new IllegalArgumentException("an address stays below its remote's URL, so it has no . or .. segment");
        }
        return address;
    }

    public String remote() {
        return remote;
    }

    public CallOptions options() {
        return options;
    }

    public Address withOptions(CallOptions others) {
        return new Address(remote, target, others, optional);
    }

    public boolean isOptional() {
        return optional;
    }

    /** An equal address that a page can do without. A 401 or a 503 from it does not hold up its remote. */
    public Address asOptional() {
        return new Address(remote, target, options, true);
    }

    /** Those of the path, decoded. A value in a place is within one, whatever slashes it has. */
    public List<String> segments() {
        return Stream.of(path().split("/"))
                .map(segment -> URLDecoder.decode(segment.replace("+", "%2B"), UTF_8))
                .toList();
    }

    /** The names of the places that are still to be filled. */
    public List<String> places() {
        return PLACE.matcher(target).results().map(it -> it.group(1)).distinct().toList();
    }

    /**
     * Fills a place.
     *
     * @throws PageException if the value would empty a segment of the path or climb out of it, or is too long
     */
    public Address with(String place, String value) {
        return withEncoded(place, encode(place, value));
    }

    String encode(String place, String value) {
        boolean inPath = path().contains("{" + place + "}");
        if (inPath && (value.isEmpty() || DOT_SEGMENT.matcher(value).find())) {
            throw new PageException(
                    Kind.BAD_PARAMETER, "{" + place + "} is part of a path, so it cannot be empty or have . or ..");
        }
        return SdkHttpUtils.urlEncode(value);
    }

    Address withEncoded(String place, String encoded) {
        if (!target.contains("{" + place + "}")) {
            throw new IllegalArgumentException(this + " has no place {" + place + "}");
        }
        String filled = target.replace("{" + place + "}", encoded);
        if (filled.length() > PageLimits.ADDRESS_LENGTH) {
            throw new PageException(
                    Kind.BAD_PARAMETER,
                    "{" + place + "} makes the address longer than " + PageLimits.ADDRESS_LENGTH + " characters");
        }
        return new Address(remote, filled, options, optional);
    }

    /** The path and the query. */
    public String target() {
        return target;
    }

    private String path() {
        int query = target.indexOf('?');
        return query < 0 ? target : target.substring(0, query);
    }

    private static String normal(MatchResult found) {
        if (found.group(1) != null) {
            return Matcher.quoteReplacement("{" + found.group(1) + "}");
        }
        return switch (found.group()) {
            case "{", "}" -> throw new IllegalArgumentException("a brace in the address is not part of a {name}");
            case "#" -> throw new IllegalArgumentException("no server sees what follows a #; write it as %23");
            default -> SdkHttpUtils.urlEncode(found.group());
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address that
                && remote.equals(that.remote)
                && target.equals(that.target)
                && options.equals(that.options);
    }

    @Override
    public int hashCode() {
        return 31 * remote.hashCode() + target.hashCode();
    }

    /** The address without its query, which may hold a secret. */
    @Override
    public String toString() {
        return remote + ":" + path();
    }
}
