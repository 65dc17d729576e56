package org.hpcsite.site;

import java.util.Map;
import org.hpcsite.yaml.Key;
import org.jspecify.annotations.Nullable;

/** The job that builds a backend's native code. */
public record BuildJob(
    @Key(
            value = "A cheaper partition than the backend's own. nvcc needs no GPU.",
            pattern = Key.LINE)
        @Nullable String partition,
    @Key(value = "The time limit.", fallback = "1h") WallTime time,
    @Key(
            value = "The cores to build with. Default: 8, or the share that is billed anyway.",
            min = 1,
            max = 100_000)
        @Nullable Integer cores,
    @Key(
            value = "The GPUs to ask for. Default: one on a partition that has any.",
            min = 0,
            max = 1000)
        @Nullable Integer gpus,
    @Key("The memory to ask for. Default: the site's.") @Nullable Memory memory,
    @Key(
            value = SlurmOptions.DIRECTIVES,
            keys = SlurmOptions.OPTION,
            keysExpect = SlurmOptions.OPTION_IN_WORDS,
            pattern = Key.LINE,
            removed = SlurmOptions.REMOVED)
        Map<String, String> directives) {}
