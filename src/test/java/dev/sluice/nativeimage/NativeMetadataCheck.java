package dev.sluice.nativeimage;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.Jvm;
import dev.sluice.nativeimage.Lookup.Kind;
import java.io.File;
import java.io.IOException;
import java.lang.classfile.instruction.InvokeInstruction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds what a native build would be given against what the packaged program did in the integration tests. It can only
 * run after those, so {@code scripts/check-native} runs it.
 */
class NativeMetadataCheck {
    private static final Path SOURCES = Path.of("target/native-sources").toAbsolutePath();
    private static final Path EXEMPT = Path.of("src/test/resources/native-exemptions.txt");

    private static final Path OWN = Path.of("src/main/resources", OwnMetadata.RESOURCE);

    private static NativeSources sources;
    private static List<Lookup> needed;

    @BeforeAll
    static void open() throws IOException {
        sources = new NativeSources(SOURCES);
        needed = needed(recorded());
    }

    @AfterAll
    static void close() throws IOException {
        sources.close();
    }

    @Test
    void whatTheProgramLookedUpIsRegistered() throws IOException {
        var own = new OwnMetadata(OWN);
        if (Boolean.getBoolean("sluice.native.update")) {
            for (Lookup lookup : missing(own)) {
                IO.println("Registering " + lookup.describe());
                own.add(lookup);
            }
            own.write(OWN);
        }

        assertThat(missing(own).stream().map(Lookup::describe).distinct().collect(joining("\n")))
                .as("What a native binary would lack. 'scripts/check-native update' registers it")
                .isEmpty();
    }

    @Test
    void withoutSluicesOwnMetadataWhatABinaryWouldLackIsFound(@TempDir Path scratch) throws IOException {
        var none = new OwnMetadata(Files.writeString(scratch.resolve("none.json"), "{}"));

        assertThat(missing(none))
                .extracting(Lookup::target)
                .contains(
                        "dev/sluice/cli/command/version.txt",
                        "software.amazon.awssdk.services.sts.internal.StsProfileCredentialsProviderFactory",
                        "sun.misc.SignalHandler");
    }

    @Test
    void theIntegrationTestsReachWhatIsLoadedByName() {
        assertThat(needed)
                .extracting(Lookup::target)
                .contains(
                        "db/migration/V1__queue.sql",
                        "software.amazon.awssdk.services.sts.internal.StsWebIdentityCredentialsProviderFactory");
    }

    @Test
    void whatIsInitializedAtBuildTimeCanBeStoredInABinary(@TempDir Path scratch) throws Exception {
        var arguments = new ArrayList<String>();
        for (String name : List.of(
                "lang",
                "lang.invoke",
                "io",
                "util",
                "util.concurrent",
                "util.concurrent.atomic",
                "util.concurrent.locks")) {
            arguments.add("--add-opens=java.base/java." + name + "=ALL-UNNAMED");
        }
        arguments.addAll(List.of(
                "-Djava.util.logging.manager=org.jboss.logmanager.LogManager",
                ImageHeap.class.getName(),
                SOURCES.toString()));
        Path tests = Path.of(ImageHeap.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        String printed = Jvm.run(
                scratch, sources.program().getName() + File.pathSeparator + tests, arguments.toArray(String[]::new));

        assertThat(printed)
                .as("Have native-image.properties initialize the class that holds it at run time")
                .containsPattern("Objects: \\d{4}")
                .doesNotContain("Refused");
    }

    private static List<Lookup> missing(OwnMetadata own) throws IOException {
        var registered = new Registrations(sources, own);
        return needed.stream().filter(lookup -> !registered.cover(lookup)).toList();
    }

    /** What was looked up in a static initializer that runs while the binary is built is done by then. */
    private static List<Lookup> needed(Set<Lookup> recorded) throws IOException {
        var runTime = new RunTimeClasses(sources);
        Predicate<String> exempt = exempt();
        return Stream.concat(recorded.stream(), OwnNeeds.of(sources, recorded).stream())
                .filter(lookup -> lookup.initializer().isEmpty() || runTime.contains(lookup.initializer()))
                .filter(lookup -> !exempt.test(lookup.describe()))
                .filter(lookup -> lookup.kind() != Kind.LOADED_CLASS || callsLoadClass(lookup.caller()))
                .filter(lookup -> lookup.kind() != Kind.RESOURCE || sources.has(lookup.target()))
                .sorted(Comparator.comparing(Lookup::describe))
                .toList();
    }

    private static Set<Lookup> recorded() throws IOException {
        assertThat(AgentJar.lookups()).as("Run the integration tests first").isDirectory();
        var lines = new HashSet<String>();
        try (Stream<Path> files = Files.list(AgentJar.lookups())) {
            for (Path file : files.toList()) {
                String text = Files.readString(file);
                // A kill may have cut the last line.
                text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(lines::add);
            }
        }
        return lines.stream().map(Lookup::parse).collect(toSet());
    }

    private static Predicate<String> exempt() throws IOException {
        List<String> patterns = Files.readAllLines(EXEMPT).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        return Pattern.compile(String.join("|", patterns)).asPredicate();
    }

    /** If it does not, it was the JVM that loaded the class. */
    private static boolean callsLoadClass(String caller) {
        String[] names = caller.split("#", 2);
        return sources.parse(names[0]).stream()
                .flatMap(type -> type.methods().stream())
                .filter(method -> method.methodName().equalsString(names[1]))
                .flatMap(method -> method.code().stream())
                .flatMap(code -> code.elementStream())
                .anyMatch(step ->
                        step instanceof InvokeInstruction call && call.name().equalsString("loadClass"));
    }
}
