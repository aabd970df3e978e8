//! Renders a preset with librashader's Vulkan runtime: the picture that a translated
//! preset has to reproduce. It runs once and exits, so it frees no Vulkan object.

mod common;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ash::vk;
use clap::Parser;
use image::RgbaImage;
use librashader_common::{Size, Viewport};
use librashader_presets::{ShaderFeatures, ShaderPreset};
use librashader_runtime::parameters::FilterChainParameters;
use librashader_runtime_vk::options::{FilterChainOptionsVulkan, FrameOptionsVulkan};
use librashader_runtime_vk::{FilterChainVulkan, VulkanImage};
use vk::ImageLayout as Layout;

use crate::common::{add_final_stretch, parse_size};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

#[derive(Parser)]
struct Args {
    preset: PathBuf,
    /// Input pictures; frame N shows picture N modulo their count.
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    #[arg(short, long)]
    out: PathBuf,
    /// The size of each frame in turn; the last one holds for the frames that remain.
    #[arg(long, default_value = "640x576", value_parser = parse_size)]
    size: Vec<Size<u32>>,
    /// Frames to run; the last one is saved.
    #[arg(long, default_value_t = 4)]
    frames: usize,
    /// The FrameCount of the first frame.
    #[arg(long, default_value_t = 0)]
    first_frame: usize,
    /// A parameter value, as NAME=VALUE.
    #[arg(long)]
    set: Vec<String>,
    /// Run only the first N passes.
    #[arg(long)]
    passes: Option<usize>,
}

struct Gpu {
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    commands: vk::CommandBuffer,
}

impl Gpu {
    unsafe fn open(entry: &ash::Entry) -> Result<Self> {
        unsafe {
            let app = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance = entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&app), None)?;
            let physical = *instance.enumerate_physical_devices()?.first().context("no Vulkan device")?;
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let device =
                instance.create_device(physical, &vk::DeviceCreateInfo::default().queue_create_infos(&queues), None)?;
            let pool = vk::CommandPoolCreateInfo::default().flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let pool = device.create_command_pool(&pool, None)?;
            let request = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&request)?[0];
            Ok(Self { instance, physical, device, commands })
        }
    }

    unsafe fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        unsafe {
            let memory = self.instance.get_physical_device_memory_properties(self.physical);
            let index = (0..memory.memory_type_count)
                .find(|&i| {
                    needs.memory_type_bits & (1 << i) != 0
                        && memory.memory_types[i as usize].property_flags.contains(flags)
                })
                .context("no suitable memory type")?;
            Ok(self.device.allocate_memory(
                &vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index),
                None,
            )?)
        }
    }

    unsafe fn image(&self, size: Size<u32>) -> Result<VulkanImage> {
        use vk::ImageUsageFlags as Usage;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMAT)
            .extent(size.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(Usage::SAMPLED | Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        unsafe {
            let image = self.device.create_image(&info, None)?;
            let memory =
                self.allocate(self.device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty())?;
            self.device.bind_image_memory(image, memory, 0)?;
            Ok(VulkanImage { image, size, format: FORMAT })
        }
    }

    /// A mapped buffer that holds one picture of `size`.
    unsafe fn staging(&self, size: Size<u32>) -> Result<(vk::Buffer, &'static mut [u8])> {
        let length = size.width as usize * size.height as usize * 4;
        let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let buffer =
                self.device.create_buffer(&vk::BufferCreateInfo::default().size(length as u64).usage(usage), None)?;
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer), visible)?;
            self.device.bind_buffer_memory(buffer, memory, 0)?;
            let bytes = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            Ok((buffer, std::slice::from_raw_parts_mut(bytes.cast(), length)))
        }
    }

    unsafe fn transition(&self, image: &VulkanImage, from: Layout, to: Layout) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let whole =
            vk::ImageSubresourceRange::default().aspect_mask(vk::ImageAspectFlags::COLOR).level_count(1).layer_count(1);
        let barrier = vk::ImageMemoryBarrier::default()
            .image(image.image)
            .old_layout(from)
            .new_layout(to)
            .src_access_mask(access)
            .dst_access_mask(access)
            .subresource_range(whole);
        let all = vk::PipelineStageFlags::ALL_COMMANDS;
        unsafe {
            self.device.cmd_pipeline_barrier(
                self.commands,
                all,
                all,
                vk::DependencyFlags::empty(),
                &[],
                &[],
                &[barrier],
            )
        }
    }

    /// Records `work`, submits it and waits for it.
    unsafe fn run(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        unsafe {
            self.device.begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default())?;
            work()?;
            self.device.end_command_buffer(self.commands)?;
            let queue = self.device.get_device_queue(0, 0);
            self.device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(queue)?)
        }
    }
}

fn whole_picture(size: Size<u32>) -> [vk::BufferImageCopy; 1] {
    let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
    [vk::BufferImageCopy::default().image_subresource(layer).image_extent(size.into())]
}

unsafe extern "C" {
    fn mallopt(option: i32, value: i32) -> i32;
}

fn main() -> Result<()> {
    // Feedback must start black, but lavapipe's images are plain uninitialised heap.
    // glibc's M_PERTURB (-6) fills each allocation with the complement of this byte.
    unsafe { mallopt(-6, 255) };
    let args = Args::parse();
    ensure!(args.frames > 0, "--frames must be at least 1");
    let pictures = args.inputs.iter().map(|p| Ok(image::open(p)?.into_rgba8())).collect::<Result<Vec<RgbaImage>>>()?;
    let mut preset = ShaderPreset::try_parse(&args.preset, ShaderFeatures::all())?;
    if let Some(count) = args.passes {
        preset.passes.truncate(count);
        preset.pass_count = preset.passes.len() as i32;
    }
    add_final_stretch(&mut preset)?;

    unsafe {
        let entry = ash::Entry::load()?;
        let gpu = Gpu::open(&entry)?;
        let objects = (gpu.physical, gpu.instance.clone(), gpu.device.clone());
        let options = FilterChainOptionsVulkan { frames_in_flight: 3, disable_cache: true, ..Default::default() };
        let mut chain = FilterChainVulkan::load_from_preset(preset, objects, Some(&options))?;
        for setting in &args.set {
            let (name, value) = setting.split_once('=').context("--set takes NAME=VALUE")?;
            chain
                .parameters()
                .set_parameter_value(name, value.parse()?)
                .with_context(|| format!("no parameter {name}"))?;
        }

        let frame_options =
            FrameOptionsVulkan { frames_per_second: 60.0, frametime_delta: 16667, ..Default::default() };
        for frame in 0..args.frames {
            let picture = &pictures[frame % pictures.len()];
            let in_size = Size::new(picture.width(), picture.height());
            let out_size = args.size[frame.min(args.size.len() - 1)];
            let input = gpu.image(in_size)?;
            let output = gpu.image(out_size)?;
            let (upload, upload_bytes) = gpu.staging(in_size)?;
            let (download, download_bytes) = gpu.staging(out_size)?;
            let viewport = Viewport::new_render_target_sized_origin(output.clone(), None)?;
            upload_bytes.copy_from_slice(picture);
            gpu.run(|| {
                gpu.transition(&input, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
                gpu.device.cmd_copy_buffer_to_image(
                    gpu.commands,
                    upload,
                    input.image,
                    Layout::TRANSFER_DST_OPTIMAL,
                    &whole_picture(in_size),
                );
                gpu.transition(&input, Layout::TRANSFER_DST_OPTIMAL, Layout::SHADER_READ_ONLY_OPTIMAL);
                gpu.transition(&output, Layout::UNDEFINED, Layout::COLOR_ATTACHMENT_OPTIMAL);
                chain.frame(&input, &viewport, gpu.commands, args.first_frame + frame, Some(&frame_options))?;
                gpu.transition(&output, Layout::COLOR_ATTACHMENT_OPTIMAL, Layout::TRANSFER_SRC_OPTIMAL);
                gpu.device.cmd_copy_image_to_buffer(
                    gpu.commands,
                    output.image,
                    Layout::TRANSFER_SRC_OPTIMAL,
                    download,
                    &whole_picture(out_size),
                );
                Ok(())
            })?;
            if frame + 1 == args.frames {
                // A screen ignores the last pass's alpha, so the saved picture has none.
                let drawn = RgbaImage::from_raw(out_size.width, out_size.height, download_bytes.to_vec());
                image::DynamicImage::from(drawn.context("short picture")?).into_rgb8().save(&args.out)?;
            }
        }
    }
    Ok(())
}
