//! Runs a page in headless Chromium.

use std::process::Command;

use base64::prelude::*;
use serde_json::Value;

use crate::support::Scratch;

/// Shows a page in a frame, since Chromium has no window as narrow as a phone.
const HOST: &str = "<iframe src=page.html width=WIDTH height=700 style='border: 0'></iframe>
<script>onmessage = ({ data }) => { document.body.textContent = data; };</script>";

/// Appends `script` to a page, and returns what the async function `run` of that script resolves to.
pub fn evaluate(page: &str, script: &str, width: u32) -> Value {
    let scratch = Scratch::new();
    let ending =
        "parent.postMessage(`|result|${btoa(unescape(encodeURIComponent(JSON.stringify(result))))}|result|`, '*');";
    let call = "const result = await run().catch((error) => error.stack);";
    scratch.write("page.html", format!("{page}<script type=\"module\">{script}\n{call}\n{ending}</script>"));
    scratch.write("host.html", HOST.replace("WIDTH", &width.to_string()));
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"]);
    chromium.args(["--disable-sync", "--disable-quic", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
    chromium.args([
        "--window-size=1300,900",
        "--allow-file-access-from-files",
        "--virtual-time-budget=10000",
        "--dump-dom",
    ]);
    // SAFETY: `geteuid` takes no arguments and cannot fail.
    #[cfg(unix)]
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", scratch.path("profile").display())).arg(scratch.path("host.html"));
    let output = chromium.output().expect("install Chromium, or set CHROMIUM to the program");

    let dom = String::from_utf8_lossy(&output.stdout);
    let encoded = dom.split("|result|").nth(1).unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_slice(&BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
}
