/** The part of the x11 package that Crispen uses. */
declare module 'x11' {
  export type Callback<T> = (error: Error | null, value: T) => void;

  export interface Extensions {
    xinerama: {
      QueryScreens(
        callback: Callback<{ x: number; y: number; width: number; height: number }[]>,
      ): void;
    };
    damage: {
      ReportLevel: { RawRectangles: number };
      Create(id: number, drawable: number, level: number): void;
    };
    xinput: {
      AllMasterDevices: number;
      EventMask: { RawButtonPress: number; RawMotion: number };
      XISelectEvents(window: number, selection: { deviceId: number; mask: number }): void;
    };
    composite: {
      Redirect: { Automatic: number };
      RedirectSubwindows(window: number, mode: number): void;
    };
  }

  export type Event =
    | { name: 'DamageNotify'; area: { x: number; y: number; w: number; h: number } }
    | { name: 'ButtonPress'; keycode: number }
    | { name: 'XIRawButtonPress' | 'XIRawMotion'; detail: number };

  export interface Property {
    type: number;
    data: Buffer;
  }

  export interface Client {
    AllocID(): number;
    CreateWindow(
      id: number,
      parent: number,
      x: number,
      y: number,
      width: number,
      height: number,
    ): void;
    MapWindow(window: number): void;
    MoveWindow(window: number, x: number, y: number): void;
    ChangeProperty(
      mode: number,
      window: number,
      property: number,
      type: number,
      bitCount: 32,
      data: Buffer,
    ): void;
    GetImage(
      format: number,
      drawable: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planeMask: number,
      callback: Callback<{ depth: number; data: Buffer }>,
    ): void;
    GetProperty(
      shouldDelete: 0,
      window: number,
      property: number,
      type: number,
      offset: number,
      length: number,
      callback: Callback<Property>,
    ): void;
    GetWindowAttributes(window: number, callback: Callback<{ mapState: number }>): void;
    InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void;
    QueryPointer(window: number, callback: Callback<{ rootX: number; rootY: number }>): void;
    GrabButton(
      window: number,
      ownerEvents: number,
      eventMask: number,
      pointerMode: number,
      keyboardMode: number,
      confineTo: number,
      cursor: number,
      button: number,
      modifiers: number,
    ): void;
    on(event: 'event', listener: (event: Event) => void): void;
    require<Name extends keyof Extensions>(name: Name, callback: Callback<Extensions[Name]>): void;
    on(event: 'error', listener: (error: Error) => void): void;
    terminate(): void;
  }

  export interface Display {
    client: Client;
    screen: { root: number; pixel_width: number; pixel_height: number }[];
  }

  const x11: { createClient(options: { shm: false }, callback: Callback<Display>): Client };
  export default x11;
}
