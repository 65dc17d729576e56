package org.hpcsite.project;

import java.util.List;
import org.hpcsite.yaml.Key;

/** What a julia package installs. */
public record JuliaSettings(
    @Key(value = "Packages that must load.", single = true) List<String> imports) {}
