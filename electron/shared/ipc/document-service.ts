/** The image service's calls that read and export documents. */
import type { Overlay } from '../figure.ts';
import type { Format, Layout } from '../formats.ts';
import type { Rect, Size } from '../geometry.ts';
import type { Raster, RasterRegion } from '../raster.ts';
import type { RecognisedText } from '../recognised-text.ts';
import type { SequenceKind } from '../timeline.ts';
import type { Edits } from './edits-schema.ts';
import type { ConversionOptions, JobId } from './service-types.ts';

/** A video stays in its file. Reading it fails once the file's version differs. */
export interface VideoSource {
  kind: 'video';
  path: string;
  version: string;
  ffmpegPath?: string;
}

export type FileSource = ({ kind: 'file'; bytes: Uint8Array } | VideoSource) & {
  /** Set for a batch's output: the file that it was upscaled from. */
  baseline?: FileSource;
};

/** Immutable. The main process stores it unread, so that a crash of the service loses nothing. */
export type DocumentSource = { kind: 'capture'; raster: Raster } | FileSource;

export interface ImageDocument {
  sourceId: number;
  edits: Edits;
  /** The frame or page that the viewer shows. Default: 0. */
  frameIndex?: number;
}

/** Describes the first frame or page, with the edits applied. */
export interface DocumentPreview extends Size {
  /** A data URL. */
  thumbnail: string;
  /** Roughly the size of a file of all its frames at scale 1. */
  compressedByteCount: number;
  /** Set if the viewer can show other frames or pages. */
  sequence?: SequenceKind;
  /** Whether it is a batch's output, which is never upscaled again. */
  isOutput?: boolean;
}

/** Resolves with the part of tile that overlay covers, if any, as RGBA in 8-bit sRGB. */
export type DrawOverlayTile = (overlay: Overlay, tile: Rect) => Promise<RasterRegion | undefined>;

export interface FileSummary {
  layout: Layout;
  /** The number of frames or pages. */
  frameCount: number;
  /** The default format for exports. */
  format: Format;
}

export interface ExportRequest extends ConversionOptions {
  document: ImageDocument;
  format: Format;
}

export interface PlaybackService {
  /** By its name or by its first bytes. */
  isVideoFile(path: string): Promise<boolean>;
  /** Like serveTiles, with the messages of frame-protocol.ts. */
  serveFrames(document: ImageDocument, showsConfidence: boolean): Promise<void>;
}

export interface DocumentService {
  openFile(
    sourceId: number,
    source: FileSource,
  ): Promise<{ summary: FileSummary; preview: DocumentPreview }>;
  releaseSource(sourceId: number): void;
  createPreview(document: ImageDocument): Promise<DocumentPreview>;
  /** Serves the port that was sent last, until that is closed. */
  serveTiles(document: ImageDocument, showsConfidence: boolean): Promise<void>;

  /** Reads the shown frame or page. language is a Tesseract code. */
  recogniseText(
    jobId: JobId,
    input: ImageDocument | DocumentSource,
    language: string,
  ): Promise<RecognisedText>;

  /** The PNG has the shown frame in sRGB, because the clipboard carries no colour profile. */
  renderClipboardPng(jobId: JobId, request: ExportRequest): Promise<Uint8Array>;
  /** A video's container is the one that outputPath's extension names. */
  saveDocument(
    jobId: JobId,
    request: ExportRequest,
    outputPath: string,
    policy: { overwrite: boolean; inputPaths: string[] },
  ): Promise<void>;
}
