//! An allocator that spares large rasters most of their page faults.

use std::alloc::{GlobalAlloc, Layout, System};

/// The system's allocator, set up for large rasters. On Linux it asks for huge pages under large
/// blocks, and has the GNU C library keep some freed memory for the next raster.
///
/// It makes a whole world about a tenth quicker, and changes no result. The `thalweg` command uses
/// it, and so can any program:
///
/// ```no_run
/// #[global_allocator]
/// static ALLOCATOR: thalweg::Allocator = thalweg::Allocator;
/// ```
pub struct Allocator;

// SAFETY: each call goes to `System` unchanged, and its result comes back unchanged.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the advice is a system call")]
#[inline]
fn advised(block: *mut u8, bytes: usize) -> *mut u8 {
    const HUGE_PAGE_BYTES: usize = 2 << 20;
    // The settings are due by the first block that could be a raster.
    #[cfg(target_env = "gnu")]
    if bytes >= HUGE_PAGE_BYTES / 32 {
        keep_freed_memory();
    }
    if bytes >= HUGE_PAGE_BYTES && !block.is_null() {
        // SAFETY: this advice changes no byte, and the range is the pages that the block lies on.
        // Advising only some of them would split the mapping, which then could not grow in place.
        unsafe {
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(lead).cast(), lead + bytes, libc::MADV_HUGEPAGE);
        }
    }
    block
}

/// By default, nearly every raster goes back to the system when it is freed, and the next one
/// faults its pages in again.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the settings are calls into C")]
fn keep_freed_memory() {
    /// Larger blocks still go back at once, as the gaps between them would raise the peak.
    const LARGEST_KEPT_BYTES: i32 = 12 << 20;
    const MOST_KEPT_BYTES: i32 = 128 << 20;
    static DONE: std::sync::Once = std::sync::Once::new();
    // SAFETY: `mallopt` takes the C library's own lock, which no caller of this function holds.
    DONE.call_once(|| unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_KEPT_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, MOST_KEPT_BYTES);
    });
}

#[cfg(not(target_os = "linux"))]
fn advised(block: *mut u8, _bytes: usize) -> *mut u8 {
    block
}
