package dev.sluice.engine.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/** Where a job stands. The last three are final, until the job is retried. */
public enum JobState {
    RUNNING,
    PAUSED,
    SUCCEEDED,
    FAILED,
    CANCELLED;

    /** The state with this word. */
    @JsonCreator
    public static JobState parse(String word) {
        return EnumNames.parse(JobState.class, "state", word);
    }

    /** As it is written in JSON. */
    @JsonValue
    public String word() {
        return EnumNames.of(this);
    }

    /** Whether the job has ended. */
    public boolean finished() {
        return this != RUNNING && this != PAUSED;
    }
}
