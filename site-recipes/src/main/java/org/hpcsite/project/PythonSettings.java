package org.hpcsite.project;

import java.util.List;
import org.hpcsite.yaml.Key;

/** What a python package installs. */
public record PythonSettings(
    @Key(value = "Modules that must import.", single = true) List<String> imports) {}
