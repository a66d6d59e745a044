package dev.sluice.testing;

import dev.sluice.cli.Invocation;
import java.lang.reflect.Method;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Runs each test method on a fiber, so that it may await. */
public final class OnFiber implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        run(test);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        run(test);
    }

    private static void run(Invocation<Void> test) throws Throwable {
        var failure = new AtomicReference<Throwable>();
        Thread.ofVirtual()
                .name("test")
                .start(() -> {
                    try {
                        test.proceed();
                    } catch (Throwable thrown) {
                        failure.set(thrown);
                    }
                })
                .join();
        if (failure.get() != null) {
            throw failure.get();
        }
    }
}
