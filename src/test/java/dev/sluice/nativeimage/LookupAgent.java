package dev.sluice.nativeimage;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;

/** Starts in the packaged program's JVM: swaps in the JDK classes that {@link AgentJar} prepared, and has them report. */
public final class LookupAgent {
    /** A class in the JDK's own package, where its classes can see it. It has one static field. */
    static final String HOOK = "java.lang.LookupHook";

    static final String HOOK_FIELD = "recorder";
    /** Below this folder, the jar has classes of the JDK by their names. */
    static final String PATCHES = "patches/";

    private LookupAgent() {}

    /** The argument is the agent's jar, which says in its manifest where the lookups go. */
    public static void premain(String argument, Instrumentation jvm) throws Exception {
        Module base = Object.class.getModule();
        jvm.redefineModule(
                base,
                Set.of(),
                Map.of(),
                Map.of("java.lang", Set.of(LookupAgent.class.getModule())),
                Set.of(),
                Map.of());
        try (var jar = new JarFile(argument)) {
            var manifest = jar.getManifest().getMainAttributes();
            var file = new FileOutputStream(
                    new File(
                            manifest.getValue("Lookups"),
                            Long.toString(ProcessHandle.current().pid())),
                    true);
            MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                    .defineClass(read(jar, HOOK))
                    .getField(HOOK_FIELD)
                    .set(null, new LookupRecorder(file));
            var patches = new ArrayList<ClassDefinition>();
            for (String name : manifest.getValue("Patched").split(" ", -1)) {
                patches.add(new ClassDefinition(Class.forName(name), read(jar, name)));
            }
            jvm.redefineClasses(patches.toArray(new ClassDefinition[0]));
        }
    }

    private static byte[] read(JarFile jar, String name) throws IOException {
        try (InputStream bytes = jar.getInputStream(jar.getEntry(PATCHES + name))) {
            return bytes.readAllBytes();
        }
    }
}
