package dev.sluice.cli;

import java.security.Provider;
import java.security.Security;

/**
 * A native binary has only the security providers that were installed while it was built, and MINA SSHD would install
 * Bouncy Castle later. Nothing refers to this class: {@code native-image.properties} has GraalVM initialize it.
 */
final class NativeProviders {
    static {
        try {
            Security.addProvider(Class.forName("org.bouncycastle.jce.provider.BouncyCastleProvider")
                    .asSubclass(Provider.class)
                    .getConstructor()
                    .newInstance());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Bouncy Castle cannot be installed", e);
        }
    }

    private NativeProviders() {}
}
