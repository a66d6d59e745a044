package dev.sluice.web.reload;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.jboss.logging.Logger;

/** Listens for SIGHUP. The JDK's one way to is reached by reflection, since naming it is a warning that cannot be suppressed. */
@RegisterForReflection(classNames = {"sun.misc.Signal", "sun.misc.SignalHandler"})
final class HangUp {
    private HangUp() {}

    /** Runs an action for each, on a thread of its own, where the process would have stopped. Under nohup none comes. */
    static void handle(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            InvocationHandler run = (proxy, method, arguments) -> {
                if (method.getDeclaringClass() == Object.class) {
                    return method.invoke(action, arguments);
                }
                action.run();
                return null;
            };
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            Proxy.newProxyInstance(HangUp.class.getClassLoader(), new Class<?>[] {handler}, run));
        } catch (ReflectiveOperationException e) {
            Logger.getLogger(HangUp.class)
                    .warnf("This JVM does not let SIGHUP reload the settings (%s). Use 'sluice reload'", e);
        }
    }
}
