package dev.sluice.nativeimage;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.concurrent.Jvm;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupAgentTest {
    private static final String PROGRAM = Program.class.getName();

    static final class Program {
        static final Class<?> EARLY = load("java.util.BitSet");
        String text = "";

        public static void main(String[] arguments) throws Exception {
            load("java.util.Stack");
            load("java.util.Absent");
            Object made = Program.class.getDeclaredConstructor().newInstance();
            Program.class.getDeclaredFields()[1].get(made);
            MethodHandles.lookup().findVirtual(String.class, "trim", MethodType.methodType(String.class));
            var _ = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (_, _, _) -> null);
            var _ = Program.class.getResource("/native-exemptions.txt");
            var _ = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG));
        }

        private static Class<?> load(String name) {
            try {
                return Class.forName(name);
            } catch (ClassNotFoundException _) {
                return null;
            }
        }
    }

    @Test
    void eachLookupThatFindsSomethingIsRecordedWithItsCallerAndInitializer(@TempDir Path folder) throws Exception {
        Path records = Files.createDirectory(folder.resolve("lookups"));
        String agent = AgentJar.option(AgentJar.write(folder.resolve("agent.jar"), records));

        Jvm.run(folder, Jvm.testClassPath(), agent, PROGRAM);

        List<Lookup> lookups;
        try (Stream<Path> files = Files.list(records)) {
            lookups = Files.readAllLines(files.findFirst().orElseThrow()).stream()
                    .map(Lookup::parse)
                    .toList();
        }
        assertThat(lookups)
                // The JVM makes these itself, as it links.
                .filteredOn(lookup -> lookup.kind() != Lookup.Kind.LOADED_CLASS)
                .extracting(lookup -> (lookup.describe() + " " + lookup.initializer())
                        .replace(PROGRAM, "Program")
                        .strip())
                .containsExactly(
                        "CLASS java.util.BitSet by Program#load Program",
                        "CLASS java.util.Stack by Program#load",
                        "METHOD Program#<init>() by Program#main",
                        "QUERY Program#getDeclaredFields by Program#main",
                        "FIELD Program#text by Program#main",
                        "METHOD java.lang.String#trim() by Program#main",
                        "PROXY java.lang.Runnable by Program#main",
                        "RESOURCE native-exemptions.txt by Program#main",
                        "DOWNCALL jint#void*,jlong by Program#main");
    }
}
