package org.hpcsite.site;

import org.hpcsite.yaml.Key;
import org.jspecify.annotations.Nullable;

/** The job that runs a project's smoke cases. */
public record SmokeJob(
    @Key(value = "The time limit of the whole suite.", fallback = "20m") WallTime time,
    @Key("The memory to ask for on each node. Default: the site's.") @Nullable Memory memory,
    @Key("Require one run across two nodes, so that the interconnect is tested.")
        boolean spanNodes) {}
