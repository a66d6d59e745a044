package dev.sluice.nativeimage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.nativeimage.Lookup.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.StackWalker.StackFrame;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Proxy;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/**
 * Hears of each call of a patched method, by its name and with its result, receiver and arguments. Writes each new {@link
 * Lookup} as a line at once, since many tests kill the program. What was not found is left out, as a binary lacks it too.
 */
final class LookupRecorder implements BiConsumer<String, Object[]> {
    private static final StackWalker STACK = StackWalker.getInstance(
            Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE, StackWalker.Option.SHOW_REFLECT_FRAMES));

    /** The JDK's reflection for linking, annotations, generics, enums and proxies, which a binary has done at build time. */
    private static final List<String> SEEN_TO_BY_GRAALVM = List.of(
            "java.lang.Class#getEnumConstantsShared",
            "java.lang.ClassLoader#defineClass",
            "java.lang.invoke.",
            "java.lang.reflect.Proxy",
            "jdk.proxy",
            "sun.reflect.annotation.",
            "sun.reflect.generics.");

    private final OutputStream file;
    private final Set<String> written = ConcurrentHashMap.newKeySet();
    /** Members that were used at run time. They are used often, and a walk of the stack is slow. */
    private final Set<Object> used = ConcurrentHashMap.newKeySet();
    /** Recording loads classes and links lambdas, which is heard of too. */
    private final ThreadLocal<Boolean> busy = new ThreadLocal<>();

    LookupRecorder(OutputStream file) {
        this.file = file;
        // Links what the guard against recursion needs, before that would be heard of.
        accept("", new Object[] {null, this});
    }

    @Override
    public void accept(String method, Object[] call) {
        if (busy.get() != null || (call[1] instanceof Member && used.contains(call[1]))) {
            return;
        }
        busy.set(true);
        try {
            sort(method, call[0], call);
        } finally {
            busy.remove();
        }
    }

    private void sort(String method, Object result, Object[] call) {
        if (call[1] instanceof Member member) {
            if (record(member)) {
                used.add(member);
            }
        } else if (method.startsWith("getResource")) {
            record(Kind.RESOURCE, (String) call[2], "", true);
        } else if (result instanceof Class<?> type) {
            record(method.equals("loadClass") ? Kind.LOADED_CLASS : Kind.CLASS, type, "");
        } else if (result instanceof Member member) {
            record(member);
        } else if (result instanceof Object[] members && members.length > 0) {
            record(Kind.QUERY, (Class<?>) call[1], method);
        } else if (method.equals("newProxyInstance")) {
            record(Kind.PROXY, names(result.getClass().getInterfaces()), "", true);
        } else if (method.equals("findConstructor")) {
            record(Kind.METHOD, (Class<?>) call[2], "<init>(" + names(((MethodType) call[3]).parameterArray()) + ")");
        } else if (method.startsWith("find") && call[4] instanceof MethodType type) {
            record(Kind.METHOD, (Class<?>) call[2], call[3] + "(" + names(type.parameterArray()) + ")");
        } else if (method.startsWith("find")) {
            record(Kind.FIELD, (Class<?>) call[2], (String) call[3]);
        } else if (method.equals("downcallHandle")) {
            record((FunctionDescriptor) (call[2] instanceof FunctionDescriptor ? call[2] : call[3]));
        }
    }

    private void record(FunctionDescriptor function) {
        MethodType type = function.toMethodType();
        var parameters = new StringJoiner(",");
        for (Class<?> parameter : type.parameterArray()) {
            parameters.add(nameInC(parameter));
        }
        record(Kind.DOWNCALL, nameInC(type.returnType()), parameters.toString(), false);
    }

    private static String nameInC(Class<?> type) {
        return type == void.class ? "void" : type.isPrimitive() ? "j".concat(type.getName()) : "void*";
    }

    private boolean record(Member member) {
        if (member instanceof Executable code) {
            String name = member instanceof Constructor ? "<init>" : member.getName();
            return record(Kind.METHOD, member.getDeclaringClass(), name + "(" + names(code.getParameterTypes()) + ")");
        }
        return record(Kind.FIELD, member.getDeclaringClass(), member.getName());
    }

    private boolean record(Kind kind, Class<?> type, String member) {
        return type.isHidden() || Proxy.isProxyClass(type) || record(kind, type.getName(), member, !inJdk(type));
    }

    /**
     * Says whether the lookup was made outside any static initializer.
     *
     * @param evenByJdk whether it counts when the JDK makes it. GraalVM sees to what the JDK asks of itself.
     */
    private boolean record(Kind kind, String target, String member, boolean evenByJdk) {
        Lookup lookup = STACK.walk(frames -> locate(kind, target, member, evenByJdk, frames.iterator()));
        if (lookup == null) {
            return false;
        }
        String line = lookup.line();
        if (written.add(line)) {
            try {
                file.write(line.concat("\n").getBytes(UTF_8));
            } catch (IOException _) {
                // A test has filled the disk, and is not about this file.
            }
        }
        return lookup.initializer().isEmpty();
    }

    private static Lookup locate(
            Kind kind, String target, String member, boolean evenByJdk, Iterator<StackFrame> frames) {
        while (frames.next().getDeclaringClass() == LookupRecorder.class) {
            // This ends on the patched method.
        }
        String caller = "";
        while (frames.hasNext()) {
            StackFrame frame = frames.next();
            Class<?> type = frame.getDeclaringClass();
            if (inJdk(type)) {
                if (caller.isEmpty() && (!evenByJdk || seenToByGraalVm(frame))) {
                    return null;
                }
            } else if (frame.getMethodName().equals("<clinit>")) {
                return new Lookup(kind, target, member, caller.isEmpty() ? name(frame) : caller, type.getName());
            } else if (caller.isEmpty() && !ClassLoader.class.isAssignableFrom(type)) {
                caller = name(frame);
            }
        }
        return caller.isEmpty() ? null : new Lookup(kind, target, member, caller, "");
    }

    private static boolean seenToByGraalVm(StackFrame frame) {
        String name = name(frame);
        for (String prefix : SEEN_TO_BY_GRAALVM) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private static String name(StackFrame frame) {
        return String.join("#", frame.getClassName(), frame.getMethodName());
    }

    private static boolean inJdk(Class<?> type) {
        return type.getModule().isNamed();
    }

    private static String names(Class<?>[] types) {
        var names = new StringJoiner(",");
        for (Class<?> type : types) {
            names.add(type.getTypeName());
        }
        return names.toString();
    }
}
