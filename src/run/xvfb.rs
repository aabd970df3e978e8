//! A private X server, for a machine with no display.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};

use anyhow::{Result, anyhow, bail};

use super::Size;

pub struct Xvfb {
    server: Child,
    /// The value for `DISPLAY`.
    pub display: String,
    _tether: Sender<()>,
}

impl Xvfb {
    pub fn start(screen_size: Size) -> Result<Self> {
        let mut log = tempfile::tempfile()?;
        let mut command = Command::new("Xvfb");
        // With `-displayfd` the server picks a free number, and prints it once it is ready.
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &format!("{screen_size}x24")]);
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(log.try_clone()?);
        let (server, tether) = spawn_tethered(command);
        let mut server = server.map_err(|error| match error.kind() {
            ErrorKind::NotFound => anyhow!(
                "there is no display, and Xvfb is not installed\n\
                 On Debian or Ubuntu: sudo apt-get install xvfb libgl1-mesa-dri"
            ),
            _ => anyhow!("cannot start Xvfb: {error}"),
        })?;
        let mut number = String::new();
        BufReader::new(server.stdout.take().expect("it is piped")).read_line(&mut number)?;
        if number.trim().is_empty() {
            let status = server.wait()?;
            let mut said = String::new();
            log.rewind()?;
            log.read_to_string(&mut said)?;
            bail!("Xvfb did not start ({status}): {}", said.trim());
        }
        Ok(Self { server, display: format!(":{}", number.trim()), _tether: tether })
    }
}

/// On Linux, the child ends with this process even if that is killed. The kernel ties it to the thread that started it,
/// so that is a thread of its own, which lasts until the sender is dropped.
fn spawn_tethered(mut command: Command) -> (io::Result<Child>, Sender<()>) {
    // SAFETY: `prctl` is async-signal-safe, and the closure touches no memory.
    #[cfg(target_os = "linux")]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGTERM);
            Ok(())
        })
    };
    let (tether, dropped) = mpsc::channel();
    let (report, spawned) = mpsc::channel();
    std::thread::spawn(move || {
        report.send(command.spawn()).ok();
        dropped.recv().ok();
    });
    (spawned.recv().expect("the thread reports"), tether)
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // SIGTERM, unlike the SIGKILL of `Child::kill`, lets the server remove its socket.
        // SAFETY: `kill` takes no pointer, and the id is still our child's, which nothing has waited for.
        #[cfg(unix)]
        unsafe {
            libc::kill(self.server.id() as libc::pid_t, libc::SIGTERM)
        };
        self.server.wait().ok();
    }
}
