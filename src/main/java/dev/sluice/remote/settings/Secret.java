package dev.sluice.remote.settings;

/** Text that must not be shown. Printing it, or a record that holds it, gives stars. */
public record Secret(String reveal) {
    @Override
    public String toString() {
        return "***";
    }
}
