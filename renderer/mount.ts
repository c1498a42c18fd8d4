import { mount } from 'svelte';
import { connectState } from './shared/app.svelte.ts';
import Countdown from './capture/Countdown.svelte';
import PinWindow from './capture/PinWindow.svelte';
import RegionOverlay from './capture/RegionOverlay.svelte';
import Toast from './capture/Toast.svelte';
import Dock from './magnifier/Dock.svelte';
import Freeze from './magnifier/Freeze.svelte';
import Lens from './magnifier/Lens.svelte';
import MagnifierWindow from './magnifier/MagnifierWindow.svelte';
import App from './shell/App.svelte';
import './theme.css';

const target = document.body;
const [route, parameter] = location.hash.slice(1).split('/');

if (route === 'region') mount(RegionOverlay, { target });
else if (route === 'lens') mount(Lens, { target });
else if (route === 'dock') mount(Dock, { target });
else if (route === 'freeze') mount(Freeze, { target });
else if (route === 'magnifier') mount(MagnifierWindow, { target });
else if (route === 'countdown')
  mount(Countdown, { target, props: { endTimeMs: Number(parameter) } });
else if (route === 'toast') void connectState().then(() => mount(Toast, { target }));
else if (route === 'pin')
  void connectState().then(() =>
    mount(PinWindow, { target, props: { documentId: Number(parameter) } }),
  );
else void connectState().then(() => mount(App, { target }));
