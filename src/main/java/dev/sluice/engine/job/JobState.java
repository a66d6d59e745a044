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

    @JsonCreator
    public static JobState parse(String word) {
        return EnumNames.parse(JobState.class, "state", word);
    }

    @JsonValue
    public String word() {
        return EnumNames.of(this);
    }

    public boolean finished() {
        return this != RUNNING && this != PAUSED;
    }
}
