package dev.sluice.lab;

import dev.sluice.concurrent.reactor.Fibers;
import dev.sluice.concurrent.reactor.Reactor;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one step of which the styles make their chains, in the form that each needs. It puts a prefix before its input,
 * either in the next tick or by a call over HTTP. A step that fails ends the whole run.
 */
record Steps(Reactor reactor, @Nullable BiFunction<String, String, Uni<String>> overHttp, Consumer<String> stepped) {

    static String prefixed(String prefix, String input) {
        return prefix + "-" + input;
    }

    void prepend(String prefix, String input, Consumer<String> then) {
        if (overHttp == null) {
            reactor.later(() -> then.accept(noted(prefixed(prefix, input))));
            return;
        }
        reactor.when(overHttp.apply(prefix, input).subscribeAsCompletionStage(), (result, failure) -> {
            if (failure != null) {
                throw new CompletionException(failure);
            }
            then.accept(noted(result));
        });
    }

    Uni<String> prependUni(String prefix, String input) {
        return Uni.createFrom().emitter(emitter -> prepend(prefix, input, emitter::complete));
    }

    String prependAndWait(String prefix, String input) throws InterruptedException {
        return overHttp == null
                ? reactor.fiberwise(() -> noted(prefixed(prefix, input)))
                : noted(Fibers.await(overHttp.apply(prefix, input)));
    }

    private String noted(String result) {
        stepped.accept(result);
        return result;
    }
}
