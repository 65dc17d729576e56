package org.hpcsite.project;

import java.util.List;
import org.hpcsite.yaml.Key;
import org.jspecify.annotations.Nullable;

/** What a script package runs, and what it gives to later packages. */
public record ScriptSettings(
    @Key(
            value = "Lines of bash. Default: the file build.sh in the package's folder.",
            single = true)
        List<String> run,
    @Key(
            value =
                "The Python that it installs, such as bin/python3. Later packages use that one.",
            pattern = ProjectPackage.INSIDE,
            expects = "a file in the tree, such as bin/python3")
        @Nullable String givesPython) {}
