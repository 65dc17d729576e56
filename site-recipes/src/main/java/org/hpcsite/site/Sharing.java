package org.hpcsite.site;

import org.hpcsite.yaml.Key;
import org.jspecify.annotations.Nullable;

/** Who may read and write a store. Nothing is ever world-writable. */
public record Sharing(
    @Key(value = "The Unix group that owns the store's files.", pattern = Key.LINE)
        @Nullable String group,
    @Key(value = "Whether the group's members may install.", fallback = "true")
        boolean groupWritable,
    @Key(value = "Whether people outside the group may read.", fallback = "true")
        boolean worldReadable) {}
