package dev.sluice.remote.s3.credentials;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.utils.SystemSetting;

/**
 * What the AWS variables and the user's profile say about S3. It reads files and makes no request. The messages of its
 * exceptions repeat nothing from a file but names.
 */
public final class AwsConfig {
    private static final String DEFAULT_PROFILE = "default";
    private static final String S3_ENDPOINT = "s3." + ProfileProperty.ENDPOINT_URL;
    private static final Pattern LINE_NUMBER = Pattern.compile("on line \\d+");

    private final Map<String, String> env;

    /**
     * The URL of a store, and where that is written.
     *
     * @param source words for a message
     * @param virtualHost whether the profile that gave the URL also asks for the bucket to be in the host
     */
    public record ConfiguredEndpoint(String url, String source, boolean fromProfile, boolean virtualHost) {}

    public AwsConfig(Map<String, String> env) {
        this.env = env;
    }

    /** A variable's value, unless it is blank. */
    public Optional<String> variable(String name) {
        return Optional.ofNullable(env.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    public Optional<String> regionOfVariables() {
        return variable("AWS_REGION").or(() -> variable("AWS_DEFAULT_REGION"));
    }

    /** The region in the profile, if that can be read. */
    public Optional<String> regionOfProfile() {
        return propertyIfReadable(ProfileProperty.REGION);
    }

    /**
     * The store that is to be used in place of AWS, by the order that AWS's tools share: S3's own variable, the general
     * one, the profile's {@code services} section, and the profile itself.
     *
     * @throws IllegalArgumentException if the profile may name one, and cannot be understood
     */
    public Optional<ConfiguredEndpoint> endpoint() {
        boolean ignored = variable("AWS_IGNORE_CONFIGURED_ENDPOINT_URLS")
                .or(() -> propertyIfReadable(ProfileProperty.IGNORE_CONFIGURED_ENDPOINT_URLS))
                .filter("true"::equalsIgnoreCase)
                .isPresent();
        return ignored
                ? Optional.empty()
                : endpointOfVariable("AWS_ENDPOINT_URL_S3")
                        .or(() -> endpointOfVariable("AWS_ENDPOINT_URL"))
                        .or(this::endpointOfProfile);
    }

    /** One of the SDK's settings, from its system property or else its variable. */
    public Optional<String> setting(SystemSetting setting) {
        return Optional.ofNullable(System.getProperty(setting.property()))
                .filter(value -> !value.isBlank())
                .or(() -> variable(setting.environmentVariable()));
    }

    String profileName() {
        return setting(ProfileFileSystemSetting.AWS_PROFILE).orElse(DEFAULT_PROFILE);
    }

    /** Whether someone chose the profile, which then has to exist. */
    boolean profileIsChosen() {
        return !profileName().equals(DEFAULT_PROFILE);
    }

    /**
     * The profiles of both files. Those of the credentials come first.
     *
     * @throws IllegalArgumentException if a file cannot be understood
     */
    ProfileFile profiles() {
        return ProfileFile.aggregator()
                .addFile(parse(credentialsFile(), ProfileFile.Type.CREDENTIALS))
                .addFile(parse(configFile(), ProfileFile.Type.CONFIGURATION))
                .build();
    }

    private Optional<ConfiguredEndpoint> endpointOfVariable(String name) {
        return variable(name).map(url -> new ConfiguredEndpoint(url, name, false, false));
    }

    private Optional<ConfiguredEndpoint> endpointOfProfile() {
        // Someone whose keys come from elsewhere is not stopped by a mistake in files that name no endpoint.
        if (!(textOf(configFile()) + textOf(credentialsFile())).contains(ProfileProperty.ENDPOINT_URL)) {
            return Optional.empty();
        }
        ProfileFile profiles = profiles();
        String source = "the AWS profile '" + profileName() + "'";
        return profiles.profile(profileName()).flatMap(profile -> {
            boolean virtualHost = profile.property("s3.addressing_style").equals(Optional.of("virtual"));
            return profile.property("services")
                    .map(name -> profiles.getSection("services", name)
                            .orElseThrow(() -> new IllegalArgumentException(
                                    source + " needs a section [services " + name + "], and there is none")))
                    .flatMap(services -> property(services, S3_ENDPOINT))
                    .or(() -> property(profile, S3_ENDPOINT))
                    .or(() -> property(profile, ProfileProperty.ENDPOINT_URL))
                    .map(url -> new ConfiguredEndpoint(url, source, true, virtualHost));
        });
    }

    private Optional<String> propertyIfReadable(String name) {
        try {
            return profiles().profile(profileName()).flatMap(profile -> property(profile, name));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static Optional<String> property(Profile profile, String name) {
        return profile.property(name).filter(value -> !value.isBlank());
    }

    private Path configFile() {
        return file(ProfileFileSystemSetting.AWS_CONFIG_FILE, "~/.aws/config");
    }

    private Path credentialsFile() {
        return file(ProfileFileSystemSetting.AWS_SHARED_CREDENTIALS_FILE, "~/.aws/credentials");
    }

    private Path file(SystemSetting setting, String usual) {
        String path = setting(setting).orElse(usual);
        String home = variable("HOME").orElseGet(() -> System.getProperty("user.home"));
        return Path.of(path.startsWith("~/") ? home + path.substring(1) : path);
    }

    private static ProfileFile parse(Path file, ProfileFile.Type type) {
        try {
            return ProfileFile.builder().content(textOf(file)).type(type).build();
        } catch (RuntimeException e) {
            Matcher line = LINE_NUMBER.matcher(String.valueOf(e.getMessage()));
            String where = line.find() ? line.group() : "in it";
            throw new IllegalArgumentException("the AWS file " + file + " has a mistake " + where);
        }
    }

    /** As for the SDK, a file that this user cannot read is none. */
    static String textOf(Path file) {
        try {
            return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException _) {
            return "";
        }
    }
}
