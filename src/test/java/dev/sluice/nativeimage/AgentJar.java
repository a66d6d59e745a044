package dev.sluice.nativeimage;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/**
 * Packs the {@link LookupAgent}, with copies of the JDK's classes of reflection that call the {@link LookupRecorder}. They
 * are patched here, once, so that each start of the program only has to swap them in.
 */
public final class AgentJar {
    private static final Path PROGRAM = Path.of("target/quarkus-app/quarkus-run.jar");
    private static final ClassDesc HOOK = ClassDesc.of(LookupAgent.HOOK);
    private static final ClassDesc RECORDER = ClassDesc.of(BiConsumer.class.getName());
    /** The receiver, and the first three arguments. */
    private static final int OPERANDS = 4;

    /** The public methods to patch. Those of a {@link Member} report when they start, and the others with their result. */
    private static final Map<Class<?>, String> PATCHED = Map.of(
            Class.class,
            "forName|get(Declared)?(Constructor|Field|Method)s?|getRecordComponents",
            ClassLoader.class,
            "loadClass|getResources?",
            MethodHandles.Lookup.class,
            "find.*",
            Class.forName(Object.class.getModule(), "jdk.internal.foreign.abi.AbstractLinker"),
            "downcallHandle",
            Proxy.class,
            "newProxyInstance",
            Constructor.class,
            "newInstance",
            Method.class,
            "invoke",
            Field.class,
            "[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?");

    private static Path jar;

    private AgentJar() {}

    /** The JVM option with which the packaged program records its lookups for {@link NativeMetadataCheck}. */
    public static synchronized String option() throws IOException {
        if (jar == null) {
            jar = write(Files.createTempFile("lookup-agent", ".jar"), Files.createDirectories(lookups()));
            jar.toFile().deleteOnExit();
        }
        return option(jar);
    }

    /** This is {@code -javaagent}, but for the module that it would add, which makes the JVM drop its AOT cache. */
    static String option(Path jar) {
        return "-agentlib:instrument=" + jar + "=" + jar;
    }

    /** Where the lookups of the present build are. */
    static Path lookups() throws IOException {
        return Path.of(
                        "target/lookups",
                        Long.toString(Files.getLastModifiedTime(PROGRAM).toMillis()))
                .toAbsolutePath();
    }

    static Path write(Path jar, Path lookups) throws IOException {
        var manifest = new Manifest();
        Map.of(
                        "Manifest-Version", "1.0",
                        "Premain-Class", LookupAgent.class.getName(),
                        "Can-Redefine-Classes", "true",
                        "Lookups", lookups.toString(),
                        "Patched", PATCHED.keySet().stream().map(Class::getName).collect(Collectors.joining(" ")))
                .forEach(manifest.getMainAttributes()::putValue);
        try (var out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
            for (Class<?> own : List.of(LookupAgent.class, LookupRecorder.class, Lookup.class, Lookup.Kind.class)) {
                out.putNextEntry(new JarEntry(fileOf(own)));
                out.write(bytesOf(own));
            }
            out.putNextEntry(new JarEntry(LookupAgent.PATCHES + LookupAgent.HOOK));
            out.write(ClassFile.of()
                    .build(
                            HOOK,
                            hook -> hook.withField(
                                    LookupAgent.HOOK_FIELD, RECORDER, ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC)));
            for (Class<?> type : PATCHED.keySet()) {
                out.putNextEntry(new JarEntry(LookupAgent.PATCHES + type.getName()));
                out.write(patch(type));
            }
        }
        return jar;
    }

    private static byte[] patch(Class<?> type) throws IOException {
        return ClassFile.of().transformClass(ClassFile.of().parse(bytesOf(type)), (patched, element) -> {
            if (element instanceof MethodModel method
                    && method.flags().has(AccessFlag.PUBLIC)
                    && method.methodName().stringValue().matches(PATCHED.get(type))) {
                CodeTransform report =
                        Member.class.isAssignableFrom(type) ? reportAtStart(method) : reportResult(method);
                patched.transformMethod(method, MethodTransform.transformingCode(report));
            } else {
                patched.with(element);
            }
        });
    }

    private static CodeTransform reportAtStart(MethodModel method) {
        return new CodeTransform() {
            @Override
            public void atStart(CodeBuilder code) {
                report(code.aconst_null(), method);
            }

            @Override
            public void accept(CodeBuilder code, CodeElement element) {
                code.with(element);
            }
        };
    }

    private static CodeTransform reportResult(MethodModel method) {
        return (code, element) -> {
            if (element instanceof ReturnInstruction) {
                report(code.dup(), method);
            }
            code.with(element);
        };
    }

    /** Takes the result off the stack, and passes it on in an array with the operands, as far as they are objects. */
    private static void report(CodeBuilder code, MethodModel method) {
        int result = code.allocateLocal(TypeKind.REFERENCE);
        code.astore(result)
                .getstatic(HOOK, LookupAgent.HOOK_FIELD, RECORDER)
                .ldc(method.methodName().stringValue())
                .loadConstant(1 + OPERANDS)
                .anewarray(CD_Object);
        code.dup().iconst_0().aload(result).aastore();
        if (!method.flags().has(AccessFlag.STATIC)) {
            code.dup().iconst_1().aload(code.receiverSlot()).aastore();
        }
        List<ClassDesc> parameters = method.methodTypeSymbol().parameterList();
        for (int i = 0; i < Math.min(OPERANDS - 1, parameters.size()); i++) {
            if (!parameters.get(i).isPrimitive()) {
                code.dup().loadConstant(2 + i).aload(code.parameterSlot(i)).aastore();
            }
        }
        code.invokeinterface(RECORDER, "accept", MethodTypeDesc.of(CD_void, CD_Object, CD_Object));
    }

    private static byte[] bytesOf(Class<?> type) throws IOException {
        try (InputStream file = type.getResourceAsStream("/" + fileOf(type))) {
            return file.readAllBytes();
        }
    }

    private static String fileOf(Class<?> type) {
        return type.getName().replace('.', '/') + ".class";
    }
}
