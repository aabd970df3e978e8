use super::*;

/// The requirements, then `!` if no other file's grant applies.
fn summarize(text: &str) -> String {
    let statement = Statement::parse(text);
    Vec::from_iter(statement.get_requirements(true)).join(", ") + if statement.is_reserved { "!" } else { "" }
}

#[track_caller]
fn assert_summaries(cases: &[(&str, &str)]) {
    let mismatch = |&(text, expected): &(&str, &str)| {
        let actual = summarize(text);
        (actual != expected).then(|| format!("{text}\n  expected `{expected}`, got `{actual}`"))
    };
    let mismatches: Vec<String> = cases.iter().filter_map(mismatch).collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

fn get_text(identifier: &str) -> &'static str {
    spdx::license_id(identifier).unwrap().text()
}

fn list_current_texts() -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_current = |name| spdx::license_id(name).is_some_and(|id| !id.is_deprecated());
    spdx::text::LICENSE_TEXTS.iter().copied().filter(move |&(name, text)| is_current(name) && !text.is_empty())
}

/// The list has several identifiers for some texts.
fn is_same_text(first: &str, second: &str) -> bool {
    let get_words = |identifier: &str| {
        let text = tokens::normalize(get_text(identifier));
        Vec::from_iter(tokens::tokenize(&text).iter().map(|token| token.text.to_owned()))
    };
    spdx::license_id(second).is_some() && get_words(&first.replace("-or-later", "-only")) == get_words(second)
}

#[test]
fn every_spdx_text_is_identified() {
    let mismatch = |(identifier, text)| {
        let actual = summarize(text);
        (!is_same_text(identifier, &actual)).then(|| format!("{identifier}: got `{actual}`"))
    };
    let mismatches: Vec<String> = list_current_texts().filter_map(mismatch).collect();
    assert!(list_current_texts().count() > 650);
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

#[test]
fn a_reflowed_and_commented_text_is_identified() {
    let mut random = fastrand::Rng::with_seed(26);
    for (identifier, text) in random.choose_multiple(list_current_texts(), 60) {
        let prefix = random.choice(["// ", " * ", "# ", "\t"]).unwrap();
        let words: Vec<&str> = text.split_whitespace().collect();
        let lines = words.chunks(random.usize(6..16)).map(|line| format!("{prefix}{}\r\n", line.join(" ")));
        let actual = summarize(&format!("{prefix}Copyright (c) 2020 Example\r\n{}", lines.collect::<String>()));
        assert!(is_same_text(identifier, &actual), "{identifier}: got `{actual}`");
    }
}

#[test]
fn a_modified_text_is_not_given_the_name_of_its_original() {
    let mit = get_text("MIT");
    let body = |identifier| get_text(identifier).split("END OF TERMS").next().unwrap();
    assert_summaries(&[
        (&mit.replace("without restriction", "for non-commercial purposes"), "unknown"),
        (&mit.replace("is hereby granted", "is not hereby granted"), "unknown"),
        (&mit.replace("THE SOFTWARE IS", "Every game must show the author's logo. THE SOFTWARE IS"), "unknown"),
        (&format!("{mit}\nThe Software may not be used by any military."), "unknown"),
        (&format!("Commons Clause License Condition v1.0\n{}", get_text("Apache-2.0")), "unknown"),
        (&mit[20..mit.len() / 3], ""),
        (&format!("{mit}\n{}", get_text("GPL-2.0-only")), "GPL-2.0-only, MIT"),
        (body("Apache-2.0"), "Apache-2.0"),
        (body("GPL-3.0-only"), "GPL-3.0-only"),
        (get_text("LGPL-3.0-only").split("\nGNU GENERAL PUBLIC LICENSE\n").next().unwrap(), "LGPL-3.0-only"),
        (include_str!("../../../LICENSE"), "MPL-2.0"),
        (include_str!("../../../LICENSE-0BSD"), "0BSD"),
    ]);
}

#[test]
fn tags_and_short_notices_are_grants() {
    let gnu = "under the terms of the GNU General Public\n// License as published by the Free Software Foundation;";
    assert_summaries(&[
        ("// SPDX-License-Identifier: MIT OR CC0-1.0", "MIT OR CC0-1.0"),
        ("/* SPDX-License-Identifier: (gpl-2.0+ or mit) */", "(GPL-2.0-or-later OR MIT)"),
        ("// SPDX-License-Identifier: GPL-2.0", "GPL-2.0-only"),
        ("// SPDX-License-Identifier: GPLv3", "GPL-3.0-only"),
        ("// SPDX-License-Identifier: LicenseRef-Studio", "LicenseRef-Studio"),
        (&format!("{gnu} either version 2 of the License, or (at your option) any later version."), "GPL-2.0-or-later"),
        (&format!("GPL LICENSE NOTICE\n\n{gnu} version 3 only."), "GPL-3.0-only"),
        ("Distributed under version 2 of the GNU General Public License.", "GPL-2.0-only"),
        ("GNU Lesser General Public License, version 2.1", "LGPL-2.1-only"),
        ("Licence: GPLv3", "GPL-3.0-only"),
        ("License: GPLv2+", "GPL-2.0-or-later"),
        ("// GPLv2+", "GPL-2.0-or-later"),
        ("License: LGPL v2.1+", "LGPL-2.1-or-later"),
        ("Licensed under the AGPL-3.0-or-later", "AGPL-3.0-or-later"),
        ("license: GPL", "GPL-1.0-or-later"),
        ("License: zlib", "Zlib"),
        ("Blur\nBased on a paper\nlicense: MIT\nadapted for slang", "MIT"),
        ("Copyright (c) 2020 Example. All rights reserved. Licensed under the MIT License.", "MIT"),
        ("This shader is MIT-licensed", "MIT"),
        ("Dual-licensed under the MIT license or the Apache License, Version 2.0", "MIT OR Apache-2.0"),
        ("This Source Code Form is subject to the terms of the Mozilla Public\nLicense, v. 2.0.", "MPL-2.0"),
        (
            "Licensed under the Apache License, Version 2.0 (the \"License\");\n\
             you may not use this file except in compliance with the License.",
            "Apache-2.0",
        ),
        ("Released into the Public Domain.", "LicenseRef-public-domain"),
        ("License: public domain (CC0)", "CC0-1.0"),
        ("License: MIT. Free for commercial and non-commercial use.", "MIT"),
        ("License: MIT\nDo not modify the constants below. Do not use mipmaps.", "MIT"),
    ]);
}

#[test]
fn every_creative_commons_form_is_identified() {
    let families = [
        ("BY", "Attribution"),
        ("BY-SA", "Attribution-ShareAlike"),
        ("BY-ND", "Attribution-NoDerivatives"),
        ("BY-NC", "Attribution-NonCommercial"),
        ("BY-NC", "Attribution Non-Commercial"),
        ("BY-NC-SA", "Attribution-Noncommercial-Share Alike"),
        ("BY-NC-ND", "Attribution-NonCommercial-NoDerivs"),
    ];
    for (short, long) in families {
        for version in ["1.0", "2.0", "2.5", "3.0", "4.0"] {
            let expected = &format!("CC-{short}-{version}");
            assert_summaries(&[
                (&format!("// License: CC {short} {version}"), expected),
                (&format!("// {expected}"), expected),
                (
                    &format!("This work is licensed under a Creative Commons\n{long} {version} Unported License."),
                    expected,
                ),
                (&format!("License Creative Commons {long} {version} International"), expected),
                (&format!("// https://creativecommons.org/licenses/{}/{version}/", short.to_lowercase()), expected),
            ]);
        }
        assert_summaries(&[(&format!("(c) 2020 Example, CC {short}"), &format!("CC-{short}"))]);
    }
    assert_summaries(&[
        ("License: CC BY-NC-SA 3.0 DE", "CC-BY-NC-SA-3.0-DE"),
        ("License: CC BY-NC 4.0. Not for commercial use.", "CC-BY-NC-4.0"),
        ("https://creativecommons.org/publicdomain/zero/1.0/", "CC0-1.0"),
    ]);
}

#[test]
fn a_passing_mention_grants_nothing() {
    let texts = [
        "Inspired by a shader under the MIT license",
        "An idea from another filter (MIT license).",
        "That engine is MIT-licensed",
        "Unlike the GPL version, it has one pass.",
        "See the GNU General Public License for more details.",
        "The MIT license would allow this.",
        "Written at MIT by a student",
        "The algorithm was described in a public domain paper.",
        "The original was released into the public domain.",
        "TODO: release under the MIT license",
        "Use an MIT-style license",
        "Add a line such as SPDX-License-Identifier: MIT",
        "Copyright 2020 Example. All rights reserved. See the LICENSE file.",
    ];
    assert_summaries(&texts.map(|text| (text, "")));
    assert_summaries(&[("License: MIT\nCurvature borrowed from another shader, under GPLv2", "GPL-2.0-only, MIT")]);
}

#[test]
fn a_denial_or_a_reservation_excludes_other_grants() {
    let texts = [
        "This file is NOT under the MIT license.",
        "This isn't public domain!",
        "Not licensed under the GPL",
        "No longer available under CC BY 4.0",
        "The MIT License does not apply to this file.",
        "Copyright 2020. All rights reserved.",
        "License: ask the author",
        "Licensed under the Example Studio EULA",
        "SPDX-License-Identifier: BSD",
    ];
    assert_summaries(&texts.map(|text| (text, "!")));
}

#[test]
fn a_restriction_is_unknown_whatever_else_is_granted() {
    let texts = [
        "Do not redistribute.",
        "For non-commercial use only",
        "Not for commercial use",
        "Commercial use is prohibited.",
        "Free for personal use.",
        "Please don't use this shader in your games without my permission!",
        "Unauthorized copying of this file is strictly prohibited",
        "Proprietary and confidential",
        "May not be sold",
    ];
    for text in texts {
        assert_summaries(&[
            (text, "unknown"),
            (&format!("SPDX-License-Identifier: MIT\n{text}"), "unknown"),
            (&format!("License: GPLv3\n{text}"), "GPL-3.0-only, unknown"),
        ]);
    }
}

#[test]
fn random_prose_gives_only_known_identifiers() {
    let vocabulary: Vec<&str> =
        "License : licensed under the MIT GPL v 2 3 .1 + or and not CC BY NC SA 4.0 ( ) , . \n é / \
                                 SPDX-License-Identifier: public domain version of GNU lesser commercial this file"
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(26);
    for _ in 0..5_000 {
        let words: Vec<&str> = (0..random.usize(..14)).map(|_| *random.choice(&vocabulary).unwrap()).collect();
        let text = words.join(if random.u8(..8) == 0 { "" } else { " " });
        for expression in Statement::parse(&text).get_requirements(true) {
            let is_known = |name: &str| list_known_identifiers().any(|known| known == name.trim_end_matches('+'));
            assert!(list_identifiers(&expression).all(is_known), "{text:?} gives `{expression}`");
        }
    }
}

#[test]
fn one_choice_of_an_expression_is_enough() {
    assert!(is_satisfied("MIT OR GPL-3.0-only", |name| name == "MIT"));
    assert!(!is_satisfied("MIT AND GPL-3.0-only", |name| name == "MIT"));
    for name in list_known_identifiers().filter(|name| spdx::license_id(name).is_none_or(|id| !id.is_deprecated())) {
        assert!(is_satisfied(name, |other| other == name), "{name}");
    }
}
