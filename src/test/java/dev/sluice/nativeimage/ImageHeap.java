package dev.sluice.nativeimage;

import java.io.FileDescriptor;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.jar.JarEntry;

/**
 * A program that runs the static initializers that GraalVM runs while it builds, and prints each object that they leave
 * behind and that GraalVM refuses to store: one of a class that is initialized at run time, a generator of random numbers,
 * a running thread or an open file. It needs the native sources on its class path, and their folder as its argument.
 */
final class ImageHeap {
    private record Reached(Object value, String root) {}

    private final RunTimeClasses runTime;
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Queue<Reached> unvisited = new ArrayDeque<>();

    private ImageHeap(RunTimeClasses runTime) {
        this.runTime = runTime;
    }

    public static void main(String[] arguments) throws Exception {
        try (var sources = new NativeSources(Path.of(arguments[0]))) {
            var heap = new ImageHeap(new RunTimeClasses(sources));
            heap.initialize("io.quarkus.runner.ApplicationImpl");
            for (JarEntry entry : Collections.list(sources.program().entries())) {
                if (entry.getName().matches("dev/sluice/.*\\.class")) {
                    heap.initialize(entry.getName().replace(".class", "").replace('/', '.'));
                }
            }
            heap.walk();
        }
        Runtime.getRuntime().halt(0);
    }

    private void initialize(String className) throws ReflectiveOperationException {
        if (!runTime.contains(className)) {
            for (Field field : Class.forName(className).getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    reach(field.get(null), className + "." + field.getName());
                }
            }
        }
    }

    private void walk() throws IllegalAccessException {
        var refused = new TreeSet<String>();
        for (Reached next = unvisited.poll(); next != null; next = unvisited.poll()) {
            Object value = next.value;
            if (isRefused(value)) {
                refused.add(next.root + " holds a " + value.getClass().getName());
            } else if (value instanceof Object[] elements) {
                for (Object element : elements) {
                    reach(element, next.root);
                }
            } else if (!isReplaced(value)) {
                reachFields(next);
            }
        }
        refused.forEach(line -> IO.println("Refused: " + line));
        IO.println("Objects: " + seen.size());
    }

    private void reachFields(Reached owner) throws IllegalAccessException {
        for (Class<?> type = owner.value.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())
                        && !field.getType().isPrimitive()
                        && field.trySetAccessible()) {
                    reach(field.get(owner.value), owner.root);
                }
            }
        }
    }

    private void reach(Object value, String root) {
        if (value != null && seen.add(value)) {
            unvisited.add(new Reached(value, root));
        }
    }

    private boolean isRefused(Object value) {
        return runTime.contains(value.getClass().getName())
                || value instanceof Random
                || value instanceof SplittableRandom
                || (value instanceof Thread thread && thread.isAlive() && !thread.equals(Thread.currentThread()))
                || (value instanceof FileDescriptor file && file.valid());
    }

    /** GraalVM and Quarkus put objects of their own in the place of these, so what they hold is not stored. */
    private static boolean isReplaced(Object value) {
        return value instanceof Class
                || value instanceof ClassLoader
                || value instanceof Module
                || value instanceof Thread
                || value instanceof Reference
                || value instanceof java.util.logging.Logger;
    }
}
