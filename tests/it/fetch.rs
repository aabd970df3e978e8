//! `shaderfx fetch`, against an HTTP server on loopback.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use rustls::crypto::aws_lc_rs;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use sha2::{Digest, Sha256};

use crate::support::{Run, Scratch, assert_mentions, gain_shader, preset, zip};

/// What the server does with one request, in place of serving its zip.
enum Fault {
    Status(&'static str),
    /// A redirect to this URL.
    Redirect(String),
    CutOff,
    /// Sends half, and waits for the client to go.
    Stall,
}

#[derive(Default)]
struct State {
    zip: Vec<u8>,
    faults: VecDeque<Fault>,
    /// Each request's target, and the status that it got.
    log: Vec<(String, &'static str)>,
}

struct Server {
    address: String,
    scheme: &'static str,
    state: Arc<Mutex<State>>,
    scratch: Scratch,
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn answer(mut stream: impl Read + Write, state: &Mutex<State>) {
    let head: Vec<String> =
        BufReader::new(&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    // A client that distrusts the certificate asks nothing.
    if head.is_empty() {
        return;
    }
    let mut state = state.lock().unwrap();
    let etag = format!("W/\"{}\"", sha256(&state.zip));
    let fault = state.faults.pop_front();
    let is_current = head.iter().any(|line| line.eq_ignore_ascii_case(&format!("if-none-match: {etag}")));
    let (status, body) = match fault {
        Some(Fault::Status(status)) => (status, Vec::new()),
        Some(Fault::Redirect(_)) => ("302 Found", Vec::new()),
        None if is_current => ("304 Not Modified", Vec::new()),
        _ => ("200 OK", state.zip.clone()),
    };
    state.log.push((head[0].split(' ').nth(1).unwrap().to_owned(), &status[..3]));
    drop(state);
    let location = if let Some(Fault::Redirect(url)) = &fault { url } else { "/moved.zip" };
    let headers = format!("ETag: {etag}\r\nLocation: {location}\r\nRetry-After: 0\r\nConnection: close");
    let _ = write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {}\r\n\r\n", body.len());
    let _ = stream.write_all(&body[..if fault.is_some() { body.len() / 2 } else { body.len() }]);
    if let Some(Fault::Stall) = fault {
        let _ = stream.read(&mut [0]);
    }
}

/// A pack of one preset for each name, with a shader of its own, in a top folder.
fn pack(names: &[&str], gain: &str) -> Vec<u8> {
    let files = names.iter().flat_map(|name| {
        [(format!("top/{name}/a.slangp"), preset(&["a.slang"])), (format!("top/{name}/a.slang"), gain_shader(gain))]
    });
    zip(files.chain([("top/README.md".into(), "Read me".into()), ("__MACOSX/._top".into(), String::new())]))
}

impl Server {
    fn new() -> Self {
        Self::start("http", answer)
    }

    /// Its certificate is `server.pem` in the scratch folder.
    fn with_tls() -> Self {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config = Arc::new(config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap());
        let server = Self::start("https", move |stream, state| {
            answer(StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), stream), state);
        });
        server.scratch.write("server.pem", made.cert.pem());
        server
    }

    /// A SOCKS 5 proxy that answers as the server that it is asked for.
    fn as_socks_proxy() -> Self {
        Self::start("http", |mut stream, state| {
            let mut read = |count: usize, reply: &[u8]| {
                let mut bytes = vec![0; count];
                stream.read_exact(&mut bytes).and_then(|()| stream.write_all(reply)).unwrap();
                bytes
            };
            let greeting = read(2, &[]);
            read(greeting[1].into(), &[5, 0]);
            let request = read(10, &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
            assert_eq!(request[..8], [5, 1, 0, 1, 127, 0, 0, 1]);
            answer(stream, state);
        })
    }

    fn start(scheme: &'static str, serve: impl Fn(TcpStream, &Mutex<State>) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(State { zip: pack(&["crt", "lcd"], "1.0"), ..State::default() }));
        let address = listener.local_addr().unwrap().to_string();
        let server = Self { address, scheme, state: state.clone(), scratch: Scratch::new() };
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| serve(stream, &state)));
        std::fs::create_dir(server.scratch.path("temporary")).unwrap();
        server
    }

    fn serve(&self, zip: Vec<u8>) {
        self.state.lock().unwrap().zip = zip;
    }

    fn fail(&self, faults: impl IntoIterator<Item = Fault>) {
        self.state.lock().unwrap().faults.extend(faults);
    }

    /// Also asserts the statuses that the server gave.
    #[track_caller]
    fn fetch(&self, code: i32, options: &str, statuses: &[&str]) -> Run {
        self.fetch_with(&[], code, options, statuses)
    }

    #[track_caller]
    fn fetch_with(&self, variables: &[(&str, &str)], code: i32, options: &str, statuses: &[&str]) -> Run {
        self.state.lock().unwrap().log.clear();
        let mut command =
            self.scratch.command(&["fetch", "--url", &format!("{}://{}/pack.zip", self.scheme, self.address)]);
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command
            .args(options.split_whitespace())
            .envs(variables.iter().copied())
            .env("TMPDIR", self.scratch.path("temporary"));
        let run = Run::of(&mut command);
        assert_eq!(run.code, code, "{}", run.all());
        assert_eq!(Vec::from_iter(self.state.lock().unwrap().log.iter().map(|entry| entry.1)), statuses);
        assert!(self.scratch.tree("temporary").is_empty());
        run
    }

    fn names(&self) -> Vec<String> {
        self.scratch.names("shaders_slang")
    }
}

const EVERYTHING: [&str; 5] = ["README.md", "crt/a.slang", "crt/a.slangp", "lcd/a.slang", "lcd/a.slangp"];

#[test]
fn fetches_everything_once_and_converts() {
    let server = Server::new();
    server.fetch(0, "--dry-run", &["200"]);
    assert!(!server.scratch.path("shaders_slang").exists());
    server.fetch(0, "", &["200"]);
    assert_eq!(server.names(), EVERYTHING);
    assert_mentions(&server.fetch(0, "", &["304"]).stdout, &["already up to date"]);
    assert_eq!(server.fetch(0, "--quiet", &["304"]).all(), "");
    assert_mentions(&server.scratch.expect(0, "convert shaders_slang --dialect es100").stdout, &["2 presets"]);
}

#[test]
fn puts_right_a_changed_selection_and_missing_files() {
    let server = Server::new();
    server.fetch(0, "--select lcd", &["200"]);
    assert_eq!(server.names(), EVERYTHING[3..]);
    server.fetch(0, "--select lcd", &["304"]);
    server.fetch(0, "", &["200"]);
    std::fs::remove_file(server.scratch.path("shaders_slang/crt/a.slang")).unwrap();
    assert_mentions(&server.fetch(0, "", &["200"]).stdout, &["1 file written"]);
    assert_eq!(server.names(), EVERYTHING);
    server.fetch(0, "--select crt", &["200"]);
    assert_eq!(server.names(), EVERYTHING[1..3]);
    server.fetch(2, "--select typo", &["200"]);
    assert_eq!(server.names(), EVERYTHING[1..3]);
}

#[test]
fn an_update_follows_upstream_and_keeps_what_is_the_users() {
    let server = Server::new();
    server.scratch.write("shaders_slang/old/a.slangp", preset(&["a.slang"]));
    server.serve(pack(&["crt", "lcd", "old", "gone"], "1.0"));
    server.fetch(0, "", &["200"]);
    let mine = ["crt/a.slang", "lcd/a.slang", "lcd/notes.txt", "new/a.slangp"];
    mine.iter().for_each(|name| _ = server.scratch.write(&format!("shaders_slang/{name}"), "mine"));
    server.fetch(0, "", &["304"]);

    for gain in ["0.5", "0.25"] {
        server.serve(pack(&["crt", "new"], gain));
        assert_mentions(
            &server.fetch(0, "", &["200"]).stderr,
            &["kept your `crt/a.slang`", "kept your `new/a.slangp`"],
        );
        mine.iter().for_each(|name| assert_eq!(server.scratch.read(&format!("shaders_slang/{name}")), "mine"));
        assert_eq!(server.scratch.read("shaders_slang/new/a.slang"), gain_shader(gain));
        let others = Vec::from_iter(server.names().into_iter().filter(|name| !mine.contains(&name.as_str())));
        assert_eq!(others, ["README.md", "crt/a.slangp", "new/a.slang", "old/a.slangp"]);
        assert!(!server.scratch.path("shaders_slang/gone").exists());
    }
}

#[test]
fn a_file_may_become_a_folder_and_back() {
    let server = Server::new();
    for name in ["x", "x/y", "x"] {
        server.serve(zip([("a.slangp", ""), (name, "text")]));
        server.fetch(0, "", &["200"]);
        assert_eq!(server.names(), ["a.slangp", name]);
    }
}

#[test]
fn a_failure_leaves_the_old_pack_whole() {
    let server = Server::new();
    server.fetch(0, "", &["200"]);
    let before = server.scratch.tree("");
    let newer = pack(&["crt", "zzz"], "0.5");
    server.serve(newer.clone());
    server.fail([Fault::CutOff, Fault::CutOff, Fault::Stall, Fault::Status("404 Not Found")]);
    assert_mentions(&server.fetch(2, "--retries 1", &["200", "200"]).stderr, &["cut off"]);
    assert_mentions(&server.fetch(2, "--retries 0 --timeout 1", &["200"]).stderr, &["timed out"]);
    assert_mentions(&server.fetch(2, "", &["404"]).stderr, &["404 Not Found"]);
    assert_mentions(&server.fetch(2, &format!("--sha256 {}", sha256(b"")), &["200"]).stderr, &[&sha256(&newer)]);

    // The last file to be staged is the damaged one.
    let mut damaged = newer.clone();
    damaged[memchr::memmem::find(&newer, b"zzz/a.slangp").unwrap() + 16] ^= 0xff;
    let unsafe_zip = zip([("a.slangp", ""), ("../escape", "")]);
    for (zip, why) in [
        (damaged, "cannot read"),
        (b"<html>".into(), "not a zip"),
        (unsafe_zip, "outside"),
        (pack(&[], ""), "no preset"),
    ] {
        server.serve(zip);
        assert_mentions(&server.fetch(2, "", &["200"]).stderr, &[why]);
    }
    assert_eq!(server.scratch.tree(""), before);
}

#[test]
fn retries_and_follows_redirects_within_bounds() {
    let server = Server::new();
    let busy = || Fault::Status("503 Service Unavailable");
    let moved = || Fault::Status("302 Found");
    server.fail((0..4).map(|_| busy()));
    server.fetch(2, "", &["503"; 4]);
    server.fail((0..11).map(|_| moved()));
    assert_mentions(&server.fetch(2, "", &["302"; 11]).stderr, &["redirects"]);
    server.fail([busy(), moved()]);
    let checksum = format!("--sha256 {}", sha256(&pack(&["crt", "lcd"], "1.0")).to_uppercase());
    server.fetch(0, &checksum, &["503", "302", "200"]);
    server.fail([moved()]);
    server.fetch(0, &checksum, &["302", "304"]);
    server.fetch(2, &format!("--sha256 {}", sha256(b"")), &["200"]);
}

#[test]
fn goes_through_the_proxy_of_the_urls_scheme() {
    let server = Server::new();
    let proxy = Server::new();
    let url = format!("http://{}", proxy.address);
    server.fetch_with(&[("http_proxy", &url)], 0, "-o a", &[]);
    server.fetch(0, &format!("-o b --proxy {url}"), &[]);
    server.fetch_with(&[("HTTPS_PROXY", &url)], 0, "-o c", &["200"]);
    server.fetch_with(&[("http_proxy", &url), ("no_proxy", "127.0.0.1")], 0, "-o d", &["200"]);
    let forwarded = (format!("http://{}/pack.zip", server.address), "200");
    assert_eq!(proxy.state.lock().unwrap().log, [forwarded.clone(), forwarded]);
}

#[test]
fn an_archive_cannot_write_the_folders_record() {
    let server = Server::new();
    server.serve(zip([("a.slangp", ""), (".shaderfx-pack/record.json", "forged")]));
    assert_mentions(&server.fetch(0, "", &["200"]).stderr, &["left out `.shaderfx-pack/record.json`"]);
    server.fetch(0, "", &["304"]);
}

#[test]
fn goes_through_a_socks_proxy() {
    let server = Server::new();
    let proxy = Server::as_socks_proxy();
    let url = format!("socks5://{}", proxy.address);
    server.fetch(0, &format!("-o a --proxy {url}"), &[]);
    server.fetch_with(&[("ALL_PROXY", &url)], 0, "-o b", &[]);
    assert_eq!(proxy.state.lock().unwrap().log.len(), 2);
    assert_eq!(server.scratch.names("a"), server.scratch.names("b"));
}

#[test]
fn https_needs_a_certificate_that_the_system_trusts() {
    let server = Server::with_tls();
    assert_mentions(&server.fetch(2, "", &[]).stderr, &["certificate"]);
    let trusted = server.scratch.path("server.pem");
    server.fetch_with(&[("SSL_CERT_FILE", trusted.to_str().unwrap())], 0, "", &["200"]);
    assert!(server.names().contains(&"crt/a.slangp".to_owned()));
}

#[test]
fn each_redirect_chooses_its_own_proxy() {
    let [server, proxy] = [Server::new(), Server::new()];
    let variables = [("http_proxy", &*format!("http://{}", proxy.address)), ("no_proxy", "127.0.0.1")];
    // The proxy answers by itself, so this name is never resolved.
    let proxied_url = "http://mirror.invalid/pack.zip";
    server.fail([Fault::Redirect(proxied_url.into())]);
    proxy.fail([Fault::Redirect(format!("http://{}/direct.zip", server.address))]);
    server.fetch_with(&variables, 0, "", &["302", "200"]);
    assert_eq!(proxy.state.lock().unwrap().log, [(proxied_url.to_owned(), "302")]);

    let secure = Server::with_tls();
    secure.fail([Fault::Redirect(format!("http://{}/pack.zip", server.address))]);
    let certificate = secure.scratch.path("server.pem");
    let run = secure.fetch_with(&[("SSL_CERT_FILE", certificate.to_str().unwrap())], 2, "", &["302"]);
    assert_mentions(&run.stderr, &["from https to http"]);
}
