//! Downloads one file over HTTP.

use std::fs::File;
use std::io::{self, Read, Write};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use fluent_uri::{Iri, IriRef};
use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use ureq::http::{Response, StatusCode, Uri, header};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use crate::base::limits;

pub const OFFICIAL_URL: &str = "https://buildbot.libretro.com/assets/frontend/shaders_slang.zip";

const MAX_REDIRECT_COUNT: u32 = 10;
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Ends a try whose server sends just enough to stay under the other time-outs.
const LONGEST_TRY: Duration = Duration::from_secs(2 * 60 * 60);

pub struct Download<'a> {
    pub url: &'a Uri,
    /// Beats the environment's.
    pub proxy: Option<&'a str>,
    /// The longest that the server may be silent.
    pub timeout: Duration,
    pub retries: u32,
    /// Of the copy that the caller has.
    pub etag: Option<&'a str>,
    pub progress: &'a ProgressBar,
    /// Told why a try failed, before the next.
    pub on_retry: &'a dyn Fn(&anyhow::Error),
}

pub struct Fetched {
    /// It has no name, so the system removes it however the program ends.
    pub file: File,
    pub etag: Option<String>,
    /// In lower-case hexadecimal.
    pub sha256: String,
}

/// A failure that another try may not meet.
#[derive(Debug)]
struct Transient {
    why: String,
    retry_after: Option<Duration>,
}

impl std::fmt::Display for Transient {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.why)
    }
}

impl Download<'_> {
    /// `None` if the server says that the caller's copy is current.
    pub fn run(&self) -> Result<Option<Fetched>> {
        let scheme = self.url.scheme_str().unwrap_or_default();
        ensure!(["http", "https"].contains(&scheme), "the URL must start with http:// or https://");
        let agent = self.agent();
        for attempt in 0..self.retries {
            let error = match self.try_once(&agent) {
                Err(error) => error,
                done => return done,
            };
            let Some(transient) = error.downcast_ref::<Transient>() else { return Err(error) };
            (self.on_retry)(&error);
            let pause = transient.retry_after.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt.min(8)));
            std::thread::sleep(pause.min(LONGEST_PAUSE));
        }
        self.try_once(&agent)
    }

    fn agent(&self) -> Agent {
        let config = Agent::config_builder()
            .tls_config(tls_config())
            // `request` follows redirects, since ureq would keep the first URL's proxy.
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("shaderfx/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .timeout_resolve(Some(self.timeout))
            .timeout_connect(Some(self.timeout))
            .timeout_per_read(Some(self.timeout))
            .timeout_per_write(Some(self.timeout))
            .timeout_global(Some(LONGEST_TRY));
        config.build().into()
    }

    /// ureq would take any of the variables for any URL; as in curl, the URL's scheme picks one.
    fn choose_proxy(&self, url: &Uri) -> Result<Option<Proxy>> {
        if let Some(given) = self.proxy {
            return Ok(Some(Proxy::new(given).context("--proxy")?));
        }
        if Proxy::try_from_env().is_some_and(|any| any.is_no_proxy(url)) {
            return Ok(None);
        }
        let names = [url.scheme_str().unwrap_or_default(), "all"].map(|kind| format!("{kind}_proxy"));
        let mut names = names.into_iter().flat_map(|name| [name.clone(), name.to_uppercase()]);
        let set = names.find_map(|name| Some((std::env::var(&name).ok().filter(|value| !value.is_empty())?, name)));
        set.map(|(value, name)| Proxy::new(&value).context(name)).transpose()
    }

    /// The first response that is not a redirect.
    fn request(&self, agent: &Agent) -> Result<Response<Body>> {
        let mut url = self.url.clone();
        for _ in 0..=MAX_REDIRECT_COUNT {
            let request = agent.get(&url).config().proxy(self.choose_proxy(&url)?).build();
            let request = self.etag.iter().fold(request, |request, etag| request.header(header::IF_NONE_MATCH, *etag));
            let response = request.call().map_err(|error| self.explain(error))?;
            if !matches!(response.status().as_u16(), 301..=303 | 307 | 308) {
                return Ok(response);
            }
            let location = response.headers().get(header::LOCATION).context("a redirect has no Location header")?;
            let next = resolve_location(&url, &String::from_utf8_lossy(location.as_bytes()))
                .context("a redirect has an invalid Location header")?;
            // A redirect must not turn a secure download into one that is not.
            let is_allowed = next.scheme_str() == Some("https") || next.scheme() == url.scheme();
            ensure!(
                is_allowed,
                "a redirect leads from {} to {}",
                url.scheme_str().unwrap_or_default(),
                next.scheme_str().unwrap_or_default()
            );
            url = next;
        }
        bail!("too many redirects; the limit is {MAX_REDIRECT_COUNT}")
    }

    fn try_once(&self, agent: &Agent) -> Result<Option<Fetched>> {
        let response = self.request(agent)?;
        let text_of = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let status = response.status();
        let etag = text_of(header::ETAG).map(String::from);
        let why = format!("the server answered {status}");
        match status.as_u16() {
            _ if status == StatusCode::OK => self.receive(response, etag).map(Some),
            304 if self.etag.is_some() => Ok(None),
            408 | 429 | 500 | 502..=504 => {
                let retry_after =
                    text_of(header::RETRY_AFTER).and_then(|text| pause_until(text, text_of(header::DATE)));
                bail!(Transient { why, retry_after })
            }
            _ => bail!(why),
        }
    }

    fn receive(&self, response: Response<Body>, etag: Option<String>) -> Result<Fetched> {
        let check_size = |bytes: u64| {
            ensure!(bytes <= limits::ZIP_BYTES, "it is larger than the limit of {} GiB", limits::ZIP_BYTES >> 30);
            Ok(())
        };
        let length = response.body().content_length();
        check_size(length.unwrap_or(0))?;
        self.progress.reset();
        length.inspect(|&length| self.progress.set_length(length));

        const NO_ROOM: &str = "cannot write to the folder for temporary files";
        let mut file = tempfile::tempfile().context(NO_ROOM)?;
        let mut body = response.into_body().into_reader();
        let mut digest = Sha256::new();
        let mut buffer = vec![0; 1 << 16];
        let mut received = 0;
        loop {
            let count = body.read(&mut buffer).map_err(|error| self.explain(error.into()))?;
            if count == 0 {
                let sha256 = digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
                return Ok(Fetched { file, etag, sha256 });
            }
            received += count as u64;
            check_size(received)?;
            digest.update(&buffer[..count]);
            file.write_all(&buffer[..count]).context(NO_ROOM)?;
            self.progress.set_position(received);
        }
    }

    fn explain(&self, error: ureq::Error) -> anyhow::Error {
        let why = match error {
            ureq::Error::Timeout(_) => format!("timed out (--timeout is {} s)", self.timeout.as_secs()),
            ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                "the connection was cut off".into()
            }
            // A bad certificate arrives as invalid data, and stays bad.
            ureq::Error::Io(error) if error.kind() != io::ErrorKind::InvalidData => error.to_string(),
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => error.to_string(),
            lasting => return anyhow!(lasting.to_string()),
        };
        anyhow!(Transient { why, retry_after: None })
    }
}

fn resolve_location(base: &Uri, location: &str) -> Result<Uri> {
    let base = base.to_string();
    let mut resolved = IriRef::parse(location)?.resolve_against(&Iri::parse(&*base)?)?;
    resolved.set_fragment(None);
    Ok(resolved.to_uri().as_str().parse()?)
}

/// Trusts the system's authorities, which a company's proxy may be among, and Mozilla's for a system that has none.
fn tls_config() -> TlsConfig {
    let of_system = rustls_native_certs::load_native_certs().certs;
    let all = of_system.iter().chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    let roots: Vec<Certificate> = all.map(|root| Certificate::from_der(root).to_owned()).collect();
    TlsConfig::builder().root_certs(RootCerts::new_with_certs(&roots)).build()
}

/// `Retry-After` is a number of seconds or a date. A date counts from the server's own, since clocks differ.
fn pause_until(retry_after: &str, server_date: Option<&str>) -> Option<Duration> {
    if let Ok(seconds) = retry_after.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let then = httpdate::parse_http_date(retry_after).ok()?;
    let now = server_date.and_then(|date| httpdate::parse_http_date(date).ok()).unwrap_or_else(SystemTime::now);
    Some(then.duration_since(now).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_in_any_of_its_three_forms() {
        let now = Some("Sun, 06 Nov 1994 08:49:30 GMT");
        for seven in
            ["7", "Sun, 06 Nov 1994 08:49:37 GMT", "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"]
        {
            assert_eq!(pause_until(seven, now), Some(Duration::from_secs(7)), "{seven}");
        }
        assert_eq!(pause_until("Sun, 06 Nov 1994 08:49:37 GMT", None), Some(Duration::ZERO));
        assert_eq!(pause_until("soon", now), None);
    }
}
